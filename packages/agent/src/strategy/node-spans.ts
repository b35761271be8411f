import { Attr, Operation } from '@spanloom/semconv';
import type { Fields } from '@spanloom/sink';
import { getConversationId, toGenAiMessages } from '@spanloom/sink/genai';
import { createContent } from '@spanloom/sink/util';
import type { ExecutorTracing } from '@spanloom/workflow/engine';
import { isAgentInput, toMessages } from '../messages/input.ts';

/** Messages are converted to the GenAI shape, which omits provider data, file bytes and the query of a URL. */
function toContent(key: string, value: unknown): Fields['content'] {
  if (value === undefined) return undefined;
  return createContent(key, () =>
    typeof value === 'object' && isAgentInput(value) ? toGenAiMessages(toMessages(key, value)) : value,
  );
}

function createTracing(operation: string, idKey: string, inputKey: string, outputKey: string): ExecutorTracing {
  return {
    describeStart: ({ id, message, run, stepNumber, parentSpan }) => ({
      operation,
      target: id,
      parent: parentSpan,
      attributes: { [idKey]: id, [Attr.conversationId]: getConversationId(run), [Attr.step]: stepNumber },
      content: toContent(inputKey, message),
    }),
    describeOutput: (output) => ({ content: toContent(outputKey, output) }),
  };
}

export const NODE_TRACING: ExecutorTracing = createTracing(
  Operation.node,
  Attr.nodeId,
  Attr.nodeInput,
  Attr.nodeOutput,
);

export const SUBGRAPH_TRACING: ExecutorTracing = createTracing(
  Operation.subgraph,
  Attr.subgraphId,
  Attr.subgraphInput,
  Attr.subgraphOutput,
);

/** For an executor that only runs something that has its own span. */
export const NO_TRACING: ExecutorTracing = { describeStart: () => undefined };
