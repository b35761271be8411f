import { Attr, DeliveryStatus, HIDDEN, Operation } from '@spanloom/semconv';
import type { Attributes, SpanData } from '@spanloom/sink';
import { createIndexedMessages, createMetadataReader, mergeDefined } from '@spanloom/sink/vendor';
import { getGenerationAttributes } from './generation.ts';
import { getInputOutputAttributes } from './input-output.ts';
import { getEnvironment } from './scores.ts';

/** The values that the destination sets on every span, because Langfuse filters by observation. */
export interface Labels {
  readonly environment: string | undefined;
  readonly tags: readonly string[];
}

const TAGS_KEY = 'langfuse.trace.tags';
const readMetadata = createMetadataReader('langfuse.observation.metadata.');

const OBSERVATION_TYPES: ReadonlyMap<string, string> = new Map([
  [Operation.chat, 'generation'],
  [Operation.embeddings, 'embedding'],
  [Operation.rerank, 'retriever'],
  [Operation.executeTool, 'tool'],
  [Operation.mcpCallTool, 'tool'],
  [Operation.createAgent, 'agent'],
  [Operation.invokeAgent, 'agent'],
  [Operation.workflowRun, 'chain'],
  [Operation.workflowSession, 'chain'],
  [Operation.workflowInvoke, 'chain'],
  [Operation.executorProcess, 'chain'],
  [Operation.strategy, 'chain'],
  [Operation.node, 'chain'],
  [Operation.subgraph, 'chain'],
]);

/** Outcomes and statuses that are not errors, but are shown at the level WARNING. */
const WARNING_VALUES: ReadonlySet<unknown> = new Set([
  'cancelled',
  'no_output',
  'denied',
  DeliveryStatus.typeMismatch,
  DeliveryStatus.targetMismatch,
]);

/** A `langfuse.*` attribute that the application set itself is kept. */
export function adaptSpan(span: SpanData, labels: Labels, withIndexedMessages: boolean): Attributes {
  const { operation, attributes } = span;
  const isGeneration = operation === Operation.chat;
  // Langfuse classifies other libraries' spans itself.
  const isSpanloomSpan = operation !== undefined;
  const vendorAttributes = mergeDefined(
    {
      'langfuse.environment': getEnvironment(attributes) ?? labels.environment,
      'langfuse.trace.name': span.traceName ?? (span.isRoot ? span.name : undefined),
      'langfuse.observation.type': isSpanloomSpan ? (OBSERVATION_TYPES.get(operation) ?? 'span') : undefined,
      // The first span of a run that was killed never arrives, and would leave the trace without a root.
      'langfuse.internal.is_app_root': (isSpanloomSpan && attributes[Attr.runRecovered] === true) || undefined,
    },
    isSpanloomSpan && getInputOutputAttributes(span),
    isSpanloomSpan && getStatusAttributes(span),
    isSpanloomSpan && !span.isInStep && !span.isRoot && getGraphAttributes(attributes, operation),
    isSpanloomSpan && readMetadata(attributes),
    (isGeneration || operation === Operation.embeddings) && getGenerationAttributes(span),
  );
  Object.assign(
    vendorAttributes,
    attributes,
    isGeneration && withIndexedMessages && createIndexedMessages(attributes, 'content'),
  );
  if (labels.tags.length > 0)
    vendorAttributes[TAGS_KEY] = [...new Set([...labels.tags, ...parseTags(attributes[TAGS_KEY])])];
  return vendorAttributes;
}

/** Langfuse discards exception events, and the status has no text while content is hidden. */
function getStatusAttributes({ attributes, failed }: SpanData): Attributes {
  const message = failed
    ? [attributes[Attr.errorType], attributes[Attr.errorMessage]].filter((text) => text && text !== HIDDEN).join(': ')
    : [attributes[Attr.outcome], attributes[Attr.toolCallStatus], attributes[Attr.edgeDeliveryStatus]].find((value) =>
        WARNING_VALUES.has(value),
      );
  if (!message) return {};
  return { 'langfuse.observation.level': failed ? 'ERROR' : 'WARNING', 'langfuse.observation.status_message': message };
}

/** Langfuse joins every node of a step to every node of the next, across the trace, so only one graph may have these. */
function getGraphAttributes(attributes: Attributes, operation: string): Attributes {
  const step = attributes[Attr.step];
  const node = attributes[Attr.nodeId] ?? attributes[Attr.subgraphId] ?? attributes[Attr.executorId];
  if (typeof step !== 'number' || node === undefined || OBSERVATION_TYPES.get(operation) !== 'chain') return {};
  return { 'langfuse.observation.metadata.langgraph_node': node, 'langfuse.observation.metadata.langgraph_step': step };
}

/** Langfuse accepts an array, a JSON array or a comma-separated string. */
function parseTags(value: Attributes[string]): string[] {
  if (value === undefined) return [];
  if (typeof value === 'object') return value.map(String);
  return String(value)
    .replace(/^\[(.*)\]$/s, '$1')
    .split(',')
    .map((tag) => tag.trim().replace(/^"(.*)"$/s, '$1'))
    .filter(Boolean);
}
