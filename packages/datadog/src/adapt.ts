import { Attr, Operation } from '@spanloom/semconv';
import type { Attributes, SpanData } from '@spanloom/sink';
import { createMetadataReader, getConversationId, getInputOutputAsMessages } from '@spanloom/sink/vendor';
import { getOperationName, getUsage, mergeDefined, parseObjectArray } from '@spanloom/sink/vendor';

const readMetadata = createMetadataReader();

/** Datadog keeps only spans with a `gen_ai.*` attribute, and shows only messages and tool calls as input and output. */
export function adaptSpan({ operation, attributes }: SpanData): Attributes {
  const vendorAttributes = mergeDefined(
    {
      [Attr.operationName]: getOperationName(operation, attributes),
      [Attr.conversationId]: getConversationId(attributes),
      '_dd.ml_obs.metadata': serializeMetadata(attributes),
    },
    getInputOutputAsMessages(attributes),
    (operation === Operation.chat || operation === Operation.embeddings) && getUsageAttributes(attributes),
  );
  return Object.assign(vendorAttributes, attributes, removeUnnamedTools(attributes));
}

function serializeMetadata(attributes: Attributes): string | undefined {
  const extraFields = { user_id: attributes[Attr.userId], step: attributes[Attr.step] };
  const json = JSON.stringify(Object.assign(readMetadata(attributes), extraFields));
  return json === '{}' ? undefined : json;
}

/** Repeats the usage under the attribute names that Datadog's own tracer writes. */
function getUsageAttributes(attributes: Attributes): Attributes {
  const { input, output, cacheRead, cacheCreation, reasoning, cost } = getUsage(attributes);
  return {
    'gen_ai.usage.total_tokens': input === undefined || output === undefined ? undefined : input + output,
    'gen_ai.usage.cache_read_input_tokens': cacheRead,
    'gen_ai.usage.cache_write_input_tokens': cacheCreation,
    'gen_ai.usage.reasoning_output_tokens': reasoning,
    'gen_ai.cost.estimated_total': cost,
  };
}

/** Datadog requires a name on every tool definition, and the last items of a truncated array have none. */
function removeUnnamedTools(attributes: Attributes): Attributes {
  const json = attributes[Attr.toolDefinitions];
  const tools = typeof json === 'string' && json.includes('[truncated]') ? parseObjectArray(json) : [];
  if (tools.length === 0) return {};
  return { [Attr.toolDefinitions]: JSON.stringify(tools.filter(({ name }) => typeof name === 'string')) };
}
