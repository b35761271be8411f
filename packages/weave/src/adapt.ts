import { Attr, Operation } from '@spanloom/semconv';
import type { Attributes, SpanData } from '@spanloom/sink';
import { createIndexedMessages, createMetadataReader, getConversationId, getInputOutput } from '@spanloom/sink/vendor';
import {
  getInputOutputAsMessages,
  getOperationName,
  getUsage,
  mergeDefined,
  parseJsonString,
} from '@spanloom/sink/vendor';
import { renameConflictingKeys } from './conflicting-keys.ts';

export type WeaveEndpoint = 'agents' | 'calls';

const readMetadata = createMetadataReader('wandb.attributes.');

const SPAN_KINDS: ReadonlyMap<unknown, string> = new Map([
  [Operation.chat, 'llm'],
  [Operation.embeddings, 'llm'],
  [Operation.executeTool, 'tool'],
  [Operation.invokeAgent, 'agent'],
  [Operation.createAgent, 'agent'],
]);

export function adaptSpan(span: SpanData, endpoint: WeaveEndpoint, withIndexedMessages: boolean): Attributes {
  const { operation, attributes } = span;
  const isModelCall = operation === Operation.chat;
  const vendorAttributes = mergeDefined(
    {
      [Attr.operationName]: getOperationName(operation, attributes),
      // Weave lists turns by conversation, and a plain AI SDK call has no run id.
      [Attr.conversationId]:
        getConversationId(attributes) ??
        (span.isRoot && operation === Operation.invokeAgent ? span.traceId : undefined),
    },
    endpoint === 'agents' ? getAgentsEndpointAttributes(span) : getCallsEndpointAttributes(span),
    endpoint === 'calls' && readMetadata(attributes),
  );
  const spanAttributes = endpoint === 'calls' ? renamePromptNameKey(attributes) : attributes;
  return renameConflictingKeys(
    Object.assign(
      vendorAttributes,
      spanAttributes,
      isModelCall && withIndexedMessages && createIndexedMessages(attributes, 'keys'),
    ),
  );
}

/** The calls endpoint would show a prompt's name in place of the span's input. */
function renamePromptNameKey(attributes: Attributes): Attributes {
  if (attributes[Attr.promptName] === undefined) return attributes;
  const { [Attr.promptName]: promptName, ...rest } = attributes;
  return { 'prompt.name': promptName, ...rest };
}

/** True for one request and its response: a run, or one invocation of a session. */
function isTurn({ operation, isRoot, attributes }: SpanData): boolean {
  if (operation === Operation.workflowSession || operation === Operation.createAgent) return false;
  return isRoot || operation === Operation.workflowInvoke || attributes[Attr.runRecovered] === true;
}

function getAgentsEndpointAttributes(span: SpanData): Attributes {
  const { attributes } = span;
  const { reasoning, cacheCreation } = getUsage(attributes);
  return {
    'weave.usage.reasoning_tokens': reasoning,
    'weave.usage.cache_creation.input_tokens': cacheCreation,
    'weave.tool.call.result': parseJsonString(attributes[Attr.toolCallResult]),
    // Conversations are grouped by agent, and a workflow counts as one. Its steps are not part of the chat.
    ...(isTurn(span) && { [Attr.agentName]: attributes[Attr.workflowId], ...getInputOutputAsMessages(attributes) }),
    // The chat already shows that reply, at its model call.
    ...(span.repeatsReply && { [Attr.outputMessages]: undefined }),
  };
}

/** Weave parses only objects and arrays, and would show a JSON string with its quotes and escapes. */
function toDisplayText(json: string | undefined): string | undefined {
  return parseJsonString(json) ?? json;
}

function getCallsEndpointAttributes(span: SpanData): Attributes {
  const { attributes } = span;
  const inputOutput = getInputOutput(attributes);
  const threadId = getConversationId(attributes);
  const needsValues = inputOutput !== undefined && (inputOutput.format !== 'messages' || isTurn(span));
  return {
    'weave.span.kind': SPAN_KINDS.get(attributes[Attr.operationName]),
    'llm.provider': span.operation === Operation.chat ? attributes[Attr.providerName] : undefined,
    'wandb.thread_id': threadId,
    // Without `false`, Weave treats every span that has a conversation id as a turn.
    'wandb.is_turn': threadId === undefined ? undefined : isTurn(span),
    'input.value': needsValues ? toDisplayText(inputOutput.input) : undefined,
    'output.value': needsValues ? toDisplayText(inputOutput.output) : undefined,
  };
}
