import { Attr, MAX_ATTRIBUTE_BYTES, Operation } from '@spanloom/semconv';
import type { Attributes, SpanData } from '@spanloom/sink';
import { getInputOutput } from '@spanloom/sink/vendor';

/** Langfuse would show any such key, even `gen_ai.prompt.name`, in place of the messages. */
const KEY_THAT_OVERRIDES_MESSAGES = /^(?:gen_ai\.(?:prompt|completion)|(?:prompt|events|input|output|input\.value)$)/;

/** Returns an observation's input and output, unless Langfuse reads them from the standard attributes, which saves a copy. */
export function getInputOutputAttributes({ attributes, isRoot, operation }: SpanData): Attributes {
  const inputOutput = getInputOutput(attributes);
  if (!inputOutput) return {};
  const hasStandardKeys = inputOutput.format !== 'value' && !isRoot;
  if (hasStandardKeys && !Object.keys(attributes).some((key) => KEY_THAT_OVERRIDES_MESSAGES.test(key))) return {};
  return {
    'langfuse.observation.input':
      operation === Operation.chat ? prependInstructions(inputOutput.input, attributes) : inputOutput.input,
    'langfuse.observation.output': inputOutput.output,
  };
}

/** Prepends the system prompt, as Langfuse does, unless the result would exceed `MAX_ATTRIBUTE_BYTES`. */
function prependInstructions(messages: string | undefined, attributes: Attributes): string | undefined {
  const parts = attributes[Attr.systemInstructions];
  if (!messages?.startsWith('[{') || typeof parts !== 'string' || !parts.startsWith('[')) return messages;
  const combined = `[{"role":"system","parts":${parts}},${messages.slice(1)}`;
  return Buffer.byteLength(combined) <= MAX_ATTRIBUTE_BYTES ? combined : messages;
}
