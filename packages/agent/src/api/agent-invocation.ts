import { toGenAiFinishReason } from '@spanloom/sink/genai';
import { isDeepEqual } from '@spanloom/sink/util';
import type { EngineContext, ExecutorDefinition, RunnableInvocation } from '@spanloom/workflow/engine';
import {
  addMissingToolResults,
  getContext,
  getCurrentTurn,
  getHistory,
  HISTORY,
  type History,
} from '../messages/history.ts';
import { isAgentInput, toMessages } from '../messages/input.ts';
import { createInvalidOutputError, parseOutput, validateOutput } from '../messages/structured-output.ts';
import type { FinishReason, Source } from '../messages/types.ts';
import { AGENT_SCOPE, AgentRun, type AgentDefinition } from '../strategy/agent-run.ts';
import type { Settings } from '../strategy/settings.ts';
import type { AnyStrategy } from '../strategy/strategy.ts';
import { toolLoop } from '../strategy/tool-loop.ts';
import { getUnfinishedHistory, toSessionState } from './agent-session.ts';
import { describeAgentEnd, runInStrategySpan } from './agent-spans.ts';

/** The fields that an agent adds to its results. */
export interface AgentResultFields {
  /** Why the model ended its last reply, in the AI SDK's spelling. Only an agent's result has it. */
  readonly finishReason?: FinishReason | undefined;
  /** What the replies of this run cite. Only an agent's result has it. */
  readonly sources?: readonly Source[] | undefined;
}

declare module '@spanloom/workflow' {
  interface ResultFields extends AgentResultFields {}
}

export interface ResolvedTools {
  /** The agent's settings, with a tool for each handoff. */
  readonly settings: Settings;
  readonly handoffs: ReadonlyMap<string, ExecutorDefinition>;
  /** Of all its tools and handoffs. */
  readonly executors: readonly ExecutorDefinition[];
}

/** By the history with which a turn ended, so that the next turn of a session in memory does not check it again. */
const validationCache = new WeakMap<History, AgentRun['validated']>();

/** One run of an agent: its strategy's graph, with the history in the graph's state. */
export function createAgentInvocation(
  context: EngineContext,
  definition: AgentDefinition,
  strategy: AnyStrategy,
  getTools: () => ResolvedTools,
): RunnableInvocation {
  const { info, hasMemory } = definition;
  const { agentRun: outerRun, handoffHistory } = context.getValue(AGENT_SCOPE) ?? {};
  const agentRun = new AgentRun(definition, context.journal, handoffHistory && outerRun!.chain);
  const isToolLoop = strategy === toolLoop;
  let previous: History = [];
  let final: History = [];
  const getFinishReason = (): FinishReason | undefined =>
    getCurrentTurn(final).findLast((entry) => entry.role === 'reply')?.finishReason;

  function startHistory(input: unknown): History {
    const added = isToolLoop || isAgentInput(input) ? toMessages(info.id, input) : [];
    agentRun.firstUnmoderated = added.find(({ role }) => role !== 'system');
    return context.run.sessionId === undefined
      ? added
      : [...previous, { role: 'turn', runId: context.run.id }, ...added];
  }

  return {
    async run(input, state = new Map()) {
      const { settings, handoffs } = getTools();
      if (hasMemory) previous = getHistory(state);
      agentRun.validated = validationCache.get(previous) ?? agentRun.validated;
      const history = handoffHistory ?? startHistory(input);
      if (handoffHistory) agentRun.firstUnmoderated = getContext(history).find(({ role }) => role !== 'system');
      agentRun.handoffs = handoffs;
      agentRun.start = { input, historyLength: history.length };
      const result = await runInStrategySpan(strategy.id, context, (strategyContext) =>
        strategy['~strategy'].run(input, strategyContext, { agentRun, settings }, state.set(HISTORY.name, history)),
      );
      final = getHistory(result.state);
      if (!info.output || isToolLoop || result.waitingFor.length > 0) return result;
      return {
        ...result,
        outputs: await Array.fromAsync(result.outputs.values(), (output) =>
          parseStrategyOutput(context, agentRun, output),
        ),
      };
    },
    getSessionState({ state, isFinished, isExplicitSession }) {
      const ownState = new Map(isExplicitSession ? state : []);
      if (!hasMemory) return isFinished ? toSessionState(ownState, []) : undefined;
      validationCache.set(getHistory(state), agentRun.validated);
      if (isFinished) return toSessionState(ownState, addMissingToolResults(getHistory(state)));
      const history = getUnfinishedHistory(agentRun, previous, getHistory(state));
      return history && toSessionState(ownState, history, 0);
    },
    getResultFields: (): AgentResultFields => ({
      finishReason: getFinishReason(),
      sources: getCurrentTurn(final).flatMap((entry) => (entry.role === 'reply' && entry.sources) || []),
    }),
    describeEnd(outcome, output) {
      const finishReason = getFinishReason();
      return describeAgentEnd(outcome, output, finishReason && toGenAiFinishReason(finishReason), context.usage.total);
    },
  };
}

/** A custom strategy may send either the value of the agent's `output` schema, or the model's JSON text. */
async function parseStrategyOutput(
  context: EngineContext,
  { info, parsedOutputs }: AgentRun,
  output: unknown,
): Promise<unknown> {
  if (parsedOutputs.some((value) => isDeepEqual(value, output))) return output;
  let parsed = await validateOutput(info.output!, output);
  if (parsed.problem !== undefined && typeof output === 'string') parsed = await parseOutput(info.output!, output);
  if (parsed.problem !== undefined) throw context.toRunError(createInvalidOutputError(info.id, parsed.problem));
  return parsed.value;
}
