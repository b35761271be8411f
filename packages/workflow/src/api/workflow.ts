import { Attr } from '@spanloom/semconv';
import { guard, type TelemetrySink } from '@spanloom/sink';
import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { sendAll } from '../common/messages.ts';
import { NAME_RULE } from '../common/options.ts';
import { buildGraph, GRAPH_RULES, type GraphOptions, type OutputOfGraph, type Outputs } from '../graph/build-graph.ts';
import type { AnyExecutor, CheckedOf, InputOf } from '../graph/executor.ts';
import type { Graph } from '../graph/graph.ts';
import type { Migrate } from '../graph/migration.ts';
import { deriveContext } from '../runtime/execution.ts';
import { toContent } from '../runtime/message-fields.ts';
import { runGraph } from '../runtime/run-graph.ts';
import { runNested } from '../runtime/runnable-run.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { createRunnable, type Runnable } from './runnable.ts';
import { createWorkflowTracing, emitFailedBuildSpan } from './workflow-tracing.ts';

/** The options of `workflow`. */
export interface WorkflowOptions<Start extends AnyExecutor, Output extends Outputs> extends GraphOptions<
  Start,
  Output
> {
  /** Exported as `workflow.name`. Default: the id. */
  readonly name?: string | undefined;
  /** Exported as `workflow.description`. */
  readonly description?: string | undefined;
  /** Receives the `workflow.build` span immediately, and the spans of runs that pass no sink. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Migrates the checkpoints of runs that an earlier version started. */
  readonly migrate?: Migrate | undefined;
}

/** A graph of executors that can be run. It is also an executor. */
export interface Workflow<Input, Output, Checked extends boolean = boolean> extends Runnable<Input, Output, Checked> {
  readonly name: string;
  readonly description: string | undefined;
}

const WORKFLOW_RULES: OptionRules<WorkflowOptions<AnyExecutor, Outputs>> = {
  ...GRAPH_RULES,
  name: is.string,
  description: is.string,
  telemetry: is.any,
  migrate: is.function,
};

/** Validates a graph of executors, and returns a workflow that runs it. Throws a `SpanloomError` if the graph is invalid. */
export function workflow<Start extends AnyExecutor, Output extends Outputs>(
  id: string,
  options: WorkflowOptions<Start, Output>,
): Workflow<InputOf<Start>, OutputOfGraph<Output>, CheckedOf<Start>>;
export function workflow(id: string, options: WorkflowOptions<AnyExecutor, Outputs>): Workflow<never, unknown> {
  checkOption('workflow', 'id', id, NAME_RULE);
  const { telemetry, migrate, name = id, description } = options ?? {};
  const metadata = { name, description };
  let graph: Graph;
  try {
    checkOptions(id, options, WORKFLOW_RULES);
    graph = buildGraph(id, options);
  } catch (error) {
    if (telemetry) emitFailedBuildSpan(telemetry, id, metadata, error);
    throw error;
  }

  const runnable: RunnableDefinition = {
    executor: {
      id,
      type: 'workflow',
      isContainer: true,
      input: graph.nodes.get(graph.start)!.definition.input,
      graph,
      migrate,
      handle: async (message, attempt) => sendAll((await runNested(runnable, message, attempt)).outputs),
    },
    telemetry,
    tracing: createWorkflowTracing(graph, metadata),
    createInvocation: (context) => ({
      run: (input, state) => runGraph(graph, input, deriveContext(context, { workflowId: id }), { state }),
      getSessionState: ({ state, isFinished }) => (isFinished ? state : undefined),
      describeEnd: (_outcome, output) => ({ content: toContent(Attr.workflowOutput, output) }),
    }),
  };
  if (telemetry) runnable.tracing!.emitBuildSpan!(guard(telemetry), guard(telemetry), undefined);
  return { ...createRunnable(runnable), ...metadata };
}
