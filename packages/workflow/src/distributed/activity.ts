import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import type { Codec } from '../journal/codec.ts';
import type { RunWriter } from '../persistence/run-writer.ts';
import type { SessionStorage } from '../persistence/session-storage.ts';
import { executeLocally } from '../runtime/execute.ts';
import type { Execution, ExecutionResult } from '../runtime/execution.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { publishLateResults } from './late-handover.ts';
import type { EncodedRecords, RecordPatch } from './protocol.ts';
import { createSessionStorage } from './sessions.ts';
import type { SpanRelay } from './span-relay.ts';
import type { ActivityLease, WorkerContext } from './worker-context.ts';

export const HANDOVER = { delay: 1, reason: 'The worker handed the activity over.' } as const;

export const createStopError = (): SpanloomError => new SpanloomError('cancelled', 'The run was stopped.');

/** Identifies an execution across processes. */
export const getJobKey = ({ journal }: Execution): string => JSON.stringify(journal.path);

/** What orchestrations and jobs share: the run's records, the relayed spans, and the connection to the scheduler. */
export class Activity<Checkpoint> {
  readonly worker: WorkerContext;
  readonly lease: ActivityLease<Checkpoint>;
  readonly codec: Codec;
  readonly spans: SpanRelay;
  readonly records: Map<string, string>;
  /** Set if the scheduler is unreachable, or has given the activity to another worker. It is not the run's failure. */
  leaseLoss: { readonly error: unknown } | undefined;
  /** Set if the handler failed, and the scheduler is to make its next attempt. */
  deferredRetry: { readonly attempt: number; readonly delay: number; readonly reason: string } | undefined;
  readonly #initialRecords: EncodedRecords;
  readonly #changedKeys = new Set<string>();

  constructor(
    worker: WorkerContext,
    lease: ActivityLease<Checkpoint>,
    codec: Codec,
    spans: SpanRelay,
    records: EncodedRecords,
  ) {
    this.worker = worker;
    this.lease = lease;
    this.codec = codec;
    this.spans = spans;
    this.records = new Map(Object.entries(records));
    this.#initialRecords = records;
  }

  get sessions(): SessionStorage | undefined {
    return createSessionStorage(this.worker, this.lease.runs, this.codec);
  }

  getRunnable(id: string): RunnableDefinition {
    const runnable = this.worker.runnables.get(id);
    if (runnable) return runnable;
    throw new SpanloomError(
      'unknown_workflow',
      `This worker does not have "${id}". Give every worker of a task queue the same workflows.`,
    );
  }

  /** During a deploy, an activity that this worker's version cannot run is offered to other workers before it fails. */
  rethrowIfOtherWorkerMayRun(error: unknown): void {
    const isVersionError = isSpanloomError(error, 'unknown_workflow') || isSpanloomError(error, 'incompatible_change');
    if (isVersionError && !this.lease.isLastOffer) throw error;
  }

  applyChanges(changes: Iterable<readonly [string, string | null | undefined]>): void {
    for (const [key, text] of changes) {
      if (typeof text === 'string') this.records.set(key, text);
      else this.records.delete(key);
      this.#changedKeys.add(key);
    }
  }

  /** Ends the checkpoints of `writer`, and applies its remaining changes. Operations still in flight are handed over. */
  async closeWriter(writer: RunWriter): Promise<void> {
    writer.close();
    // Waits for a checkpoint in progress, which would otherwise overwrite the activity's last one.
    await writer.flush().catch(() => {});
    if (this.leaseLoss) return;
    await publishLateResults(this.lease.lateResults, writer);
    this.applyChanges(writer.journal.buffer!.takeChanges());
  }

  /** Returns the difference between `records` and those that the scheduler sent. */
  getPatch(includesKey: (key: string) => boolean = () => true): RecordPatch {
    const patch: RecordPatch = {};
    for (const key of this.#changedKeys) {
      const text = this.records.get(key);
      if (text !== this.#initialRecords[key] && includesKey(key)) patch[key] = text ?? null;
    }
    return patch;
  }

  /** Saves `checkpoint`, or only confirms the lease. If that fails, the spans are left to the worker that continues. */
  async syncWithScheduler(checkpoint?: Checkpoint): Promise<void> {
    try {
      await (checkpoint ? this.lease.saveCheckpoint(checkpoint) : this.lease.ensureLease());
    } catch (error) {
      this.leaseLoss ??= { error };
      this.spans.releaseReopened();
      throw error;
    }
  }

  /** Makes one attempt at an execution. The scheduler waits out a retry's delay, so that the wait occupies no worker. */
  runAttempt(execution: Execution, firstAttempt: number | undefined): Promise<ExecutionResult> {
    const deferRetry = async (attempt: number, delay: number): Promise<ExecutionResult> => {
      await execution.run.persistence!.flush();
      execution.scope.throwIfAborted();
      this.deferredRetry = { attempt, delay, reason: `Attempt ${attempt - 1} of "${execution.id}" failed.` };
      return { outcome: 'suspended' };
    };
    return this.spans.runWithLabel(getJobKey(execution), () => executeLocally(execution, { firstAttempt, deferRetry }));
  }
}
