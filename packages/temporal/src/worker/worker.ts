import { fileURLToPath } from 'node:url';
import { SpanloomError, type TelemetrySink } from '@spanloom/sink';
import { checkOption, createOptionError, is } from '@spanloom/sink/util';
import type { Codecs, MaybePromise, RunContext, Store } from '@spanloom/workflow';
import type { RunIdentity, WorkerContext } from '@spanloom/workflow/scheduler';
import type { Worker, WorkerOptions } from '@temporalio/worker';
import { DEFAULT_TASK_QUEUE, getRunnableDefinition, type AnyRunnable } from '../runnables.ts';

/** Time for short handlers to finish. Longer ones are then handed over to another worker. */
const SHUTDOWN_GRACE_MS = 10_000;

/** The options of `temporalWorker`. Others go to Temporal's `Worker.create`, such as `connection` and `dataConverter`. */
export interface TemporalWorkerOptions extends Omit<
  WorkerOptions,
  'taskQueue' | 'activities' | 'workflowsPath' | 'workflowBundle'
> {
  /** The workflows and agents that clients may run. Those that they contain need not be listed. */
  readonly workflows: readonly AnyRunnable[];
  /** Default: `spanloom`. */
  readonly taskQueue?: string | undefined;
  /** Receives the spans of what this worker runs. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Creates `ctx.context` for each activity that runs a handler. It never leaves this process. */
  readonly context?: ((run: RunIdentity) => MaybePromise<RunContext>) | undefined;
  /** Keeps agents' conversations, by `sessionId`, from one run to the next. Runs themselves are kept by Temporal. */
  readonly store?: Store | undefined;
  /** How to serialize instances of your own classes. Default: the store's codecs. */
  readonly codecs?: Codecs | undefined;
}

/** A running worker. `temporalWorker` creates it. */
export interface TemporalWorker extends AsyncDisposable {
  /** Settles when the worker has stopped: by `shutdown`, by SIGINT or SIGTERM, or with the error that stopped it. */
  readonly stopped: Promise<void>;
  /** Stops polling, and resolves when the activities in progress have finished or been handed over. */
  shutdown(): Promise<void>;
}

/** Starts a worker, and resolves when it is polling. */
export async function temporalWorker(options: TemporalWorkerOptions): Promise<TemporalWorker> {
  const {
    workflows,
    telemetry,
    context,
    store,
    codecs = store?.codecs,
    taskQueue = DEFAULT_TASK_QUEUE,
    ...rest
  } = options;
  const runnables = indexRunnables(workflows);
  checkOption('temporalWorker', 'context', context, is.function);
  // Loaded here, so that a process that is only a client loads no native code and no bundler.
  const [{ Worker }, { createActivities, createPayloadOpener }, { StateUpdateCache }, { MAX_HEARTBEAT_INTERVAL_MS }] =
    await Promise.all([
      import('@temporalio/worker'),
      import('./activities.ts'),
      import('./state-update-cache.ts'),
      import('./activity-lease.ts'),
    ]);
  const openPayloads = createPayloadOpener(taskQueue);
  const updateCache = new StateUpdateCache({ ...rest, taskQueue }, openPayloads);
  const workerContext: WorkerContext = {
    runnables,
    telemetry,
    codecs,
    sessionStore: store,
    createContext: (run) => context?.(run),
    retainUpdates: (rebase) => updateCache.add(rebase),
  };
  const worker = await Worker.create({
    shutdownGraceTime: SHUTDOWN_GRACE_MS,
    maxHeartbeatThrottleInterval: MAX_HEARTBEAT_INTERVAL_MS / 2,
    ...rest,
    taskQueue,
    activities: createActivities(workerContext, openPayloads),
    workflowsPath: workflowsPath(),
  });
  return startWorker(worker, () => updateCache.close());
}

/** Returns the path of the module with Spanloom's Temporal workflows, for `Worker.runReplayHistory`. */
export function workflowsPath(): string {
  return fileURLToPath(new URL('../workflow/index.js', import.meta.url));
}

function startWorker(worker: Worker, cleanUp: () => Promise<void>): TemporalWorker {
  const stopped = worker.run().finally(cleanUp);
  async function shutdown(): Promise<void> {
    if (worker.getState() === 'RUNNING') worker.shutdown();
    await stopped;
  }
  return { stopped, shutdown, [Symbol.asyncDispose]: shutdown };
}

function indexRunnables(workflows: readonly AnyRunnable[]): WorkerContext['runnables'] {
  if (!Array.isArray(workflows) || workflows.length === 0) {
    throw createOptionError('temporalWorker', 'workflows', 'a non-empty array of workflows and agents');
  }
  const runnables = new Map<string, AnyRunnable['~runnable']>();
  for (const runnable of workflows as readonly AnyRunnable[]) {
    const definition = getRunnableDefinition(runnable, 'temporalWorker', 'workflows');
    const { id } = definition.executor;
    if ((runnables.get(id) ?? definition) !== definition) {
      throw new SpanloomError(
        'duplicate_executor',
        `Two of the worker's workflows have the id "${id}". Rename one of them.`,
      );
    }
    runnables.set(id, definition);
  }
  return runnables;
}
