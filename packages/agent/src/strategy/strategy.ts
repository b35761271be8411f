import { checkOption, checkOptions } from '@spanloom/sink/util';
import type {
  AnyExecutor,
  CheckedOf,
  Executor,
  GraphOptions,
  InputOf,
  OutputOfGraph,
  Outputs,
} from '@spanloom/workflow';
import { buildGraph, defineExecutor, OPTION_RULES, sendAll } from '@spanloom/workflow/engine';
import type { EngineAttempt, EngineContext, Graph, GraphResult } from '@spanloom/workflow/engine';
import { findUnansweredCalls, getHistory, HISTORY } from '../messages/history.ts';
import { DYNAMIC_TOOL_TYPE, TOOL_TYPE } from '../tools/tool-executor.ts';
import { listExecutors } from '../tools/tool-set.ts';
import { AGENT_SCOPE, getAgentScope, type AgentScope } from './agent-run.ts';
import { SUBGRAPH_TRACING } from './node-spans.ts';
import { createOverride, DEFAULT_SETTINGS, MODEL_OPTION_RULES, type ModelOptions } from './settings.ts';

const STEPS_PER_TURN = 2;

const SEMANTICS = {
  firstMatch: true,
  appendOnlyKey: HISTORY.name,
  conflictAdvice: 'That key is the conversation. Use parallel(), or pass each ask a history of its own.',
};

/** The options of `strategy`. The model options override the agent's for this strategy's nodes. */
export interface StrategyOptions<Start extends AnyExecutor, Output extends Outputs>
  extends GraphOptions<Start, Output>, ModelOptions {}

/** A graph of nodes that an agent runs. `strategy` creates it. */
export interface Strategy<Input, Output, Checked extends boolean = boolean> extends Executor<Input, Output, Checked> {
  readonly '~strategy': {
    readonly graph: Graph;
    readonly run: (
      input: unknown,
      context: EngineContext,
      scope: AgentScope,
      state: Map<string, unknown>,
    ) => Promise<GraphResult>;
  };
}

/** The supertype of all strategies. */
export type AnyStrategy = Strategy<never, unknown>;

/**
 * Creates a graph of nodes for an agent. A message takes the first edge that matches. If none does, it is an output if
 * an `output` node sent it, and otherwise an error. Used as a node, a strategy is a subgraph that shares the history.
 */
export function strategy<Start extends AnyExecutor, Output extends Outputs>(
  id: string,
  options: StrategyOptions<Start, Output>,
): Strategy<InputOf<Start>, OutputOfGraph<Output>, CheckedOf<Start>>;
export function strategy(id: string, options: StrategyOptions<AnyExecutor, Outputs>): AnyStrategy {
  checkOption('strategy', 'id', id, OPTION_RULES.name);
  checkOptions(id, options, { ...OPTION_RULES.graph, ...MODEL_OPTION_RULES });
  const graph = buildGraph(id, options, SEMANTICS);
  const override = Object.keys(options).some((key) => key in MODEL_OPTION_RULES)
    ? createOverride(id, options)
    : undefined;

  function run(
    input: unknown,
    context: EngineContext,
    scope: AgentScope,
    state: Map<string, unknown>,
  ): Promise<GraphResult> {
    const maxSteps = options.maxSteps ?? graph.maxSteps + STEPS_PER_TURN * scope.agentRun.info.maxTurns;
    const ownScope = override ? { ...scope, settings: override(scope.settings) } : scope;
    return context.withValue(AGENT_SCOPE, ownScope).runGraph(graph, input, { state, maxSteps });
  }

  async function runAsSubgraph(input: unknown, attempt: EngineAttempt): Promise<unknown> {
    const { state } = attempt.ctx;
    const scope = { ...getAgentScope(attempt), ...(!attempt.isGraphOutput && { isIntermediate: true }) };
    let history = state.get(HISTORY);
    // In a tool, the conversation excludes the call, which has no result yet.
    const isInTool = attempt.parentType === TOOL_TYPE || attempt.parentType === DYNAMIC_TOOL_TYPE;
    if (isInTool && findUnansweredCalls(history).length > 0) history = history.slice(0, -1);
    const result = await attempt.runSubgraph(() => run(input, attempt, scope, new Map([[HISTORY.name, history]])));
    state.set(HISTORY, getHistory(result.state));
    return sendAll(result.outputs);
  }

  const tools = options.tools && listExecutors(override!(DEFAULT_SETTINGS).tools);
  const { input } = graph.nodes.get(graph.start)!.definition;
  const traits = {
    id,
    type: 'strategy',
    input,
    graph,
    tracing: SUBGRAPH_TRACING,
    getChildren: tools && (() => tools),
    requiredChildType: typeof options.tools === 'function' ? undefined : TOOL_TYPE,
  };
  return { id, '~definition': defineExecutor(traits, runAsSubgraph), '~strategy': { graph, run } };
}
