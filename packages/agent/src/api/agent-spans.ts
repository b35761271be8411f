import { Attr, Operation, SpanEvent, type Outcome } from '@spanloom/semconv';
import type { Attributes, AttributeValue, Fields } from '@spanloom/sink';
import {
  endSpanWithError,
  getConversationId,
  getProviderName,
  toGenAiMessages,
  toGenAiOutput,
  toGenAiParts,
} from '@spanloom/sink/genai';
import { createContent } from '@spanloom/sink/util';
import type { Usage } from '@spanloom/workflow';
import { unwrapRunError, type EngineContext, type GraphResult, type RunnableTracing } from '@spanloom/workflow/engine';
import { isAgentInput, toMessages } from '../messages/input.ts';
import type { AgentInfo } from '../strategy/agent-run.ts';
import type { Settings } from '../strategy/settings.ts';

const toText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

export function createAgentTracing(
  { id, output }: AgentInfo,
  { name, description }: { name: string; description: string | undefined },
  { instructions, model }: Settings,
): RunnableTracing {
  const agentAttributes: Attributes = {
    [Attr.agentId]: id,
    [Attr.agentName]: name,
    ...(description !== undefined && { [Attr.agentDescription]: description }),
    ...(typeof model !== 'function' && {
      [Attr.providerName]: getProviderName(model.provider),
      [Attr.requestModel]: model.modelId,
    }),
  };
  const system =
    typeof instructions !== 'function' && instructions.length > 0
      ? { [Attr.systemInstructions]: () => instructions.flatMap(({ content }) => toGenAiParts(content)) }
      : undefined;
  const formatInput = (input: unknown): object[] =>
    toGenAiMessages(toMessages(id, isAgentInput(input) ? input : toText(input)));

  return {
    hasSessionSpanPerRun: true,
    hasTracePerTurn: true,
    describeSession: (conversationId) => ({
      operation: Operation.createAgent,
      target: id,
      attributes: {
        ...agentAttributes,
        [Attr.operationName]: Operation.createAgent,
        [Attr.conversationId]: conversationId,
      },
      content: system,
    }),
    describeStart: (input, run) => ({
      operation: Operation.invokeAgent,
      target: id,
      attributes: {
        ...agentAttributes,
        [Attr.operationName]: Operation.invokeAgent,
        [Attr.conversationId]: getConversationId(run),
        [Attr.outputType]: output ? 'json' : 'text',
      },
      content:
        input === undefined ? system : { ...system, ...createContent(Attr.inputMessages, () => formatInput(input)) },
    }),
    events: { failed: SpanEvent.agentError },
  };
}

export function describeAgentEnd(
  outcome: Outcome,
  output: unknown,
  lastFinishReason: string | undefined,
  usage: Usage,
): Fields {
  const finishReason = outcome === 'failed' || outcome === 'cancelled' ? 'error' : lastFinishReason;
  // The totals are not `gen_ai.usage.*`, which backends would add to those of the `chat` spans, and so bill twice.
  const attributes: Record<string, AttributeValue> = {};
  if (usage.modelCalls > 0 && (usage.totalTokens > 0 || !usage.partial)) {
    attributes[Attr.totalInputTokens] = usage.inputTokens;
    attributes[Attr.totalOutputTokens] = usage.outputTokens;
  }
  if (usage.partial) attributes[Attr.usagePartial] = true;
  if (usage.cost !== undefined) attributes[Attr.cost] = usage.cost;
  if (usage.cost !== undefined && usage.costPartial) attributes[Attr.costPartial] = true;
  if (finishReason !== undefined) attributes[Attr.finishReasons] = [finishReason];
  if (outcome !== 'completed') return { attributes };
  return {
    attributes,
    content: createContent(Attr.outputMessages, () => toGenAiOutput(toText(output), finishReason ?? 'stop')),
  };
}

export function runInStrategySpan(
  id: string,
  context: EngineContext,
  run: (context: EngineContext) => Promise<GraphResult>,
): Promise<GraphResult> {
  if (!context.isTraced) return run(context);
  const attributes = { [Attr.strategyName]: id, [Attr.conversationId]: getConversationId(context.run) };
  const span = context.startSpan({ operation: Operation.strategy, target: id, attributes })!;
  return run(context.withSpan(span)).then(
    (result) => {
      if (result.waitingFor.length > 0) span.set({ attributes: { [Attr.outcome]: 'paused' } });
      span.end();
      return result;
    },
    (error: unknown) => {
      endSpanWithError(span, unwrapRunError(error), context.scope.aborted);
      throw error;
    },
  );
}
