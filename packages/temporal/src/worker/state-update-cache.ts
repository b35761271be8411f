import type { JobResult, Rebase, RunSpec } from '@spanloom/workflow/scheduler';
import { Worker, type WorkerOptions } from '@temporalio/worker';
import { getMessageLimit, type RebaseActivities } from '../contract.ts';
import type { RunPayloads } from './run-payloads.ts';

/** A worker is not told when a job's updates are no longer needed, so the oldest are evicted. */
const MAX_ENTRIES = 20_000;

const SHARED_OPTIONS = new Set(['connection', 'namespace', 'identity', 'dataConverter', 'plugins']);

/**
 * Keeps the `state.update` functions of finished jobs, which cannot leave this process. The workflow has them applied
 * in order through a task queue of this worker's own, which is polled only after the first entry is added.
 */
export class StateUpdateCache {
  readonly #options: WorkerOptions;
  readonly #entries = new Map<string, Rebase>();
  #started: Promise<{ readonly worker: Worker; readonly running: Promise<void> }> | undefined;

  constructor(mainOptions: WorkerOptions, openPayloads: (run: RunSpec) => RunPayloads) {
    const activities: RebaseActivities = {
      spanloomRebase: async (token, values, run) => {
        const rebase = this.#entries.get(token);
        // The workflow of version 0.1 passes no `run`, and then runs the job again.
        if (!rebase || !run) return null;
        const payloads = openPayloads(run);
        await payloads.expand({ values });
        return await payloads.shrink(rebase(values), getMessageLimit(run));
      },
    };
    const shared = Object.entries(mainOptions).filter(([name]) => SHARED_OPTIONS.has(name));
    this.#options = {
      ...Object.fromEntries(shared),
      activities,
      taskQueue: `${mainOptions.taskQueue}:${crypto.randomUUID()}`,
    };
  }

  async add(rebase: Rebase): Promise<NonNullable<JobResult['holder']>> {
    await (this.#started ??= this.#start());
    const token = crypto.randomUUID();
    this.#entries.set(token, rebase);
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(this.#entries.keys().next().value!);
    return { worker: this.#options.taskQueue, token };
  }

  async close(): Promise<void> {
    const started = await this.#started;
    if (started?.worker.getState() === 'RUNNING') started.worker.shutdown();
    await started?.running;
  }

  async #start(): Promise<{ worker: Worker; running: Promise<void> }> {
    try {
      const worker = await Worker.create(this.#options);
      // If it fails, the SDK logs that, and the jobs whose updates it held run again.
      return { worker, running: worker.run().catch(() => {}) };
    } catch (error) {
      this.#started = undefined;
      throw error;
    }
  }
}
