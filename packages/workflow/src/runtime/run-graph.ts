import { isThenable, runCoroutine } from '../common/coroutine.ts';
import { wrapInRunError } from '../common/errors.ts';
import { waitIfTerminating, yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import { toIdPath } from '../common/path.ts';
import type { Graph } from '../graph/graph.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { createMaxStepsError } from '../routing/explain.ts';
import { queueAnsweredTasks } from '../routing/scheduler-state.ts';
import { runInContext } from './ambient-context.ts';
import { execute } from './execute.ts';
import type { ExecutionContext, ExecutionResult } from './execution.ts';
import { GRAPH_RUN, GraphRun, type GraphResult } from './graph-run.ts';
import { routeStep } from './route-step.ts';
import { SiblingGroup } from './sibling-group.ts';
import { TaskExecution } from './task-execution.ts';

const TASKS_PER_YIELD_CHECK = 64;

export interface RunGraphOptions {
  /** The initial state. A graph that is restored from a checkpoint ignores it. */
  readonly state?: Map<string, unknown> | undefined;
  /** Replaces the graph's own limit. */
  readonly maxSteps?: number | undefined;
}

/** Runs supersteps until no task is queued, or until a driver suspends one. Rejects with a `RunError`. */
export function runGraph(
  graph: Graph,
  input: unknown,
  context: ExecutionContext,
  options: RunGraphOptions = {},
): Promise<GraphResult> {
  return runInContext(context, () => runSteps(graph, input, context, options));
}

async function runSteps(
  graph: Graph,
  input: unknown,
  context: ExecutionContext,
  { state, maxSteps = graph.maxSteps }: RunGraphOptions,
): Promise<GraphResult> {
  const { run, journal } = context;
  const graphRun = openGraphRun(graph, input, context, state);
  const { scheduler, stats, checkpointer } = graphRun;
  if (graphRun.commitFailure) throw graphRun.commitFailure.error;
  if (scheduler.paused.length > 0) queueAnsweredTasks(scheduler, run.requests.isOpen);
  stats.failed = undefined;

  const siblings = new SiblingGroup(context);
  // A step's only task is saved by the step's checkpoint, and needs a record of its own only if the step fails.
  let unsavedTask: TaskExecution | undefined;
  try {
    while (scheduler.queue.length > 0) {
      const yielded = waitIfTerminating() ?? yieldIfTimeSliceElapsed();
      if (yielded) await yielded;
      context.scope.throwIfAborted();
      const tasks = scheduler.queue;
      if (scheduler.step >= maxSteps) {
        throw wrapInRunError(run.id, toIdPath(context.path), createMaxStepsError(graph, tasks, stats, maxSteps));
      }

      if (tasks.length > 1) await executeConcurrently(graphRun, context, siblings);
      else if (!tasks[0]!.sends) {
        unsavedTask = new TaskExecution(tasks[0]!, graphRun, context, siblings.scope);
        applyResult(unsavedTask, await execute(unsavedTask), siblings);
      }
      stats.failed = siblings.failedId;
      siblings.throwIfFailed();
      if (siblings.isSuspended) return { ...graphRun.toResult(), isSuspended: true };

      let changedKeys = runCoroutine(routeStep(graphRun, context));
      if (isThenable(changedKeys)) changedKeys = await changedKeys;
      unsavedTask = undefined;
      if (checkpointer) checkpointer.saveStep(tasks, changedKeys);
      else if (journal.hasChildren)
        for (const task of tasks) if (task.sends) journal.deleteChild(getTaskNodeName(task));
      graphRun.stepWrites = undefined;
      // The last step is flushed with the result of whatever runs this graph.
      if (checkpointer && scheduler.queue.length > 0) await run.persistence!.flush();
    }
    return graphRun.toResult();
  } catch (error) {
    try {
      unsavedTask?.save();
      graphRun.stepWrites?.settleInGraphOrder();
    } catch {
      // The run is already failing. The task runs again on resume.
    }
    throw error;
  } finally {
    siblings.scope.close();
    if (scheduler.paused.length > 0 || stats.paused.length > 0)
      stats.paused = [...new Set(scheduler.paused.map((task) => task.executor))];
    if (!siblings.isSuspended) checkpointer?.saveStats();
  }
}

function openGraphRun(graph: Graph, input: unknown, context: ExecutionContext, state?: Map<string, unknown>): GraphRun {
  const { journal, run } = context;
  let graphRun = journal.getLocal(GRAPH_RUN);
  if (!graphRun) {
    journal.setLocal(GRAPH_RUN, (graphRun = new GraphRun(graph, journal, input, state)));
    graphRun.checkpointer = run.persistence?.openGraph(graphRun);
    return graphRun;
  }
  // A graph that failed in its first handler restarts with the current input and state, as it would after a resume.
  const [firstTask] = graphRun.scheduler.queue;
  if (graphRun.scheduler.step === 0 && firstTask && !firstTask.sends) {
    firstTask.message = input;
    for (const [key, value] of state ?? []) graphRun.state.set(key, value);
  }
  return graphRun;
}

async function executeConcurrently(
  graphRun: GraphRun,
  context: ExecutionContext,
  siblings: SiblingGroup,
): Promise<void> {
  function applyAndSave(execution: TaskExecution, result: ExecutionResult): void {
    applyResult(execution, result, siblings);
    try {
      execution.save();
      context.run.persistence?.scheduleFlush();
    } catch (error) {
      siblings.fail(execution.position, execution.id, error);
    }
  }

  const running: Promise<void>[] = [];
  for (const task of graphRun.scheduler.queue) {
    if (running.length % TASKS_PER_YIELD_CHECK === TASKS_PER_YIELD_CHECK - 1) await yieldIfTimeSliceElapsed();
    if (siblings.scope.aborted) break;
    if (task.sends) continue;
    const execution = new TaskExecution(task, graphRun, context, siblings.scope);
    running.push(execute(execution).then((result) => applyAndSave(execution, result)));
  }
  await Promise.all(running);
}

function applyResult({ task, id }: TaskExecution, result: ExecutionResult, siblings: SiblingGroup): void {
  task.waitingFor = result.outcome === 'paused' ? result.waitingFor : undefined;
  if (result.outcome === 'failed') siblings.fail(task.id, id, result.error);
  else if (result.outcome === 'suspended') siblings.isSuspended = true;
}
