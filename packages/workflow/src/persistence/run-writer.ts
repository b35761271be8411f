import { errorMessage, errorType, isSpanloomError, SpanloomError, type SpanRef } from '@spanloom/sink';
import { toPlainJson } from '../common/attributes.ts';
import { yieldToEventLoop } from '../common/event-loop.ts';
import { isFinalStatus, toRunStatus, type RunStatus } from '../common/result.ts';
import type { GraphNodeDefinition } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { RecordChanges, WriteBuffer } from '../journal/write-buffer.ts';
import type { GraphCheckpointer, GraphRun } from '../runtime/graph-run.ts';
import { RECORDING_NODE } from '../recording/stored-entries.ts';
import { LateResults } from '../runtime/late-results.ts';
import type { Persistence, RunEnd, SessionRequest, SessionTurn } from '../runtime/persistence.ts';
import { Checkpointer } from './checkpointer.ts';
import { migrateDeferredChild } from './migrate-run.ts';
import { SessionManager } from './session-manager.ts';
import type { SessionStorage } from './session-storage.ts';
import type { RunSummary } from './summary.ts';

/** Exclusive write access to one run, in a store or under a scheduler. Calls never overlap. */
export interface RunLease {
  readonly runId: string;
  /** Absent if there is nowhere to store sessions. */
  readonly sessions: SessionStorage | undefined;
  /** Absent if the lease needs no renewal by the writer. */
  readonly renewalIntervalMs: number | undefined;
  /** Another process may have taken over the run. */
  readonly mayHaveExpired: boolean;
  /** By run id: the writers in this process whose late results the next owner takes over. */
  readonly localWriters?: Map<string, RunWriter>;
  readonly isNewRun?: boolean;
  /** Called when the run has stopped in this process. */
  close?(): void;
  acquire(summary: string, changes: RecordChanges): Promise<void>;
  /** Also renews the lease. Rejects with `conflict` or `cancelled` if the lease is lost. */
  write(changes: RecordChanges): Promise<void>;
  release(
    row: { status: RunStatus; summary: string; wakeAt: number | undefined },
    changes: RecordChanges,
    clear: boolean,
  ): Promise<void>;
  /** Deletes the run, instead of `release`. */
  discard?(): Promise<void>;
  /** Adds records after the run has stopped, unless it has been resumed since. Rejects if it should be tried again. */
  writeLate?(changes: RecordChanges): Promise<void>;
}

/** A run's journal and summary, either new or restored. */
export interface RunData {
  readonly journal: JournalNode;
  readonly summary: RunSummary;
}

const MAX_REQUESTS_IN_SUMMARY = 16;
const LATE_WRITE_RETRY_DELAY_MS = 1000;

const NO_CHANGES: RecordChanges = new Map();

const isLeaseLost = (error: unknown): boolean =>
  isSpanloomError(error, 'conflict') || isSpanloomError(error, 'cancelled');

/** Implements `Persistence`: it batches a journal's changes, and writes them through a lease, one write at a time. */
export class RunWriter implements Persistence {
  readonly journal: JournalNode;
  readonly mayReplayUpdates: boolean;
  readonly lateResults: LateResults = new LateResults(() => this.scheduleFlush());
  /** From acquiring the lease until `close`. */
  isExecuting = false;
  readonly #buffer: WriteBuffer;
  readonly #lease: RunLease;
  #summary: RunSummary;
  #sessions: SessionManager | undefined;
  /** Present while this process owns the run. */
  #onFailure: ((error: unknown) => void) | undefined;
  #failure: { readonly error: unknown } | undefined;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #queuedFlush: Promise<void> | undefined;
  #isFlushScheduled = false;
  #requiredFlush: Promise<void> | undefined;
  #isRenewing = false;
  #renewalTimer: NodeJS.Timeout | undefined;

  constructor({ journal, summary }: RunData, lease: RunLease, mayReplayUpdates = false) {
    this.mayReplayUpdates = mayReplayUpdates;
    this.journal = journal;
    this.#buffer = journal.buffer!;
    this.#summary = summary;
    this.#lease = lease;
  }

  async acquireLease(onFailure: (error: unknown) => void): Promise<void> {
    const { runId, renewalIntervalMs, localWriters } = this.#lease;
    // A new run may have the id of one that was deleted.
    const previous = this.#lease.isNewRun ? undefined : localWriters?.get(runId);
    await this.#lease.acquire(this.#buffer.encode(this.#summary, 'the options of the run'), this.#buffer.takeChanges());
    this.#onFailure = this.#buffer.onUnsavable = onFailure;
    this.isExecuting = true;
    if (previous) this.lateResults.adopt(previous.lateResults, this.journal);
    localWriters?.set(runId, this);
    if (renewalIntervalMs) this.#renewalTimer = setInterval(() => this.#renewLease(), renewalIntervalMs).unref();
  }

  setRootSpan(span: SpanRef): void {
    if (!this.#summary.span) this.#summary = { ...this.#summary, span: toPlainJson(span) };
  }

  prepareEffect(): Promise<void> | undefined {
    if (!this.#lease.mayHaveExpired) return this.#requiredFlush;
    return this.#enqueue(async () => {
      if (this.#failure) throw this.#failure.error;
      if (this.#onFailure && this.#lease.mayHaveExpired) await this.#lease.write(NO_CHANGES).catch(this.#fail);
    });
  }

  flushBeforeNextEffect(): void {
    const flush = (this.#requiredFlush = this.flush());
    // After a failure it stays, so that no effect starts.
    flush.then(
      () => this.#requiredFlush === flush && (this.#requiredFlush = undefined),
      () => {},
    );
  }

  /** The calls that are made during a write share the next one. */
  flush(): Promise<void> {
    return (this.#queuedFlush ??= this.#enqueue(async () => {
      this.#queuedFlush = undefined;
      if (this.#failure) throw this.#failure.error;
      if (this.#onFailure && !this.#buffer.isEmpty) await this.#writeChanges((changes) => this.#lease.write(changes));
    }));
  }

  scheduleFlush(): void {
    if (this.#isFlushScheduled) return;
    this.#isFlushScheduled = true;
    void yieldToEventLoop().then(() => {
      this.#isFlushScheduled = false;
      // A failure has already halted the run.
      return this.flush().catch(() => {});
    });
  }

  releaseLease({ outcome, error, outputs, requests, usage, isRejected }: RunEnd): Promise<void> {
    return this.#enqueue(async () => {
      if (!this.#onFailure) return;
      // After an outage the run becomes an orphan, which `sweep` finishes. It would leave a failed run alone.
      if (isLeaseLost(this.#failure?.error) || isSpanloomError(this.#failure?.error, 'save_failed'))
        throw this.#failure!.error;
      const status = toRunStatus(outcome);
      const summary = {
        ...this.#summary,
        usage,
        outputs,
        stall: undefined,
        requests: requests.length <= MAX_REQUESTS_IN_SUMMARY ? requests : undefined,
        error: status === 'failed' ? { type: errorType(error), message: errorMessage(error) } : undefined,
      };
      const deadline = requests.reduce((min, request) => Math.min(min, request.deadline?.getTime() ?? min), Infinity);
      const wakeAt = status === 'paused' && deadline < Infinity ? deadline : undefined;
      const row = { status, summary: this.#buffer.encode(summary, 'the output'), wakeAt };
      // A finished run keeps only its summary, and its recording.
      const clear = isFinalStatus(status) && !summary.isRecorded;
      const obsolete = isFinalStatus(status) && !clear ? this.journal.listStoredKeys(RECORDING_NODE) : [];
      const addDeletions = (changes: RecordChanges): RecordChanges =>
        obsolete.length > 0 ? new Map([...changes, ...obsolete.map((key) => [key, undefined] as const)]) : changes;
      await this.#writeChanges(
        (changes) => (isRejected && this.#lease.discard?.()) || this.#lease.release(row, addDeletions(changes), clear),
      );
      this.#onFailure = undefined;
    });
  }

  close(): void {
    clearInterval(this.#renewalTimer);
    this.#onFailure = undefined;
    this.isExecuting = false;
    this.#lease.close?.();
    if (this.#lease.localWriters?.get(this.#lease.runId) === this) void this.#writeInBackground();
  }

  /** After `close`: makes one attempt to store the remaining changes. Resolves with `false` if the store failed. */
  writeLateChanges(): Promise<boolean> {
    if (this.isExecuting) return Promise.resolve(true);
    const written = this.#enqueue(async () => {
      if (!this.#buffer.isEmpty) await this.#writeChanges((changes) => this.#lease.writeLate!(changes));
    });
    return written.then(
      () => true,
      () => false,
    );
  }

  openGraph(graphRun: GraphRun): GraphCheckpointer {
    return new Checkpointer(graphRun);
  }

  migrateChild(definition: GraphNodeDefinition, journal: JournalNode): Promise<void> | undefined {
    return migrateDeferredChild(definition, journal);
  }

  openSession(request: SessionRequest): Promise<SessionTurn> | undefined {
    const { runId, sessions } = this.#lease;
    if (!sessions) return undefined;
    // A session's store that fails is an outage of the run too, whatever a handler catches.
    const fail = (error: unknown): never =>
      this.#fail(isSpanloomError(error, 'save_failed') ? error : createSaveError(runId, error));
    const storage: SessionStorage = {
      ...sessions,
      read: (kind, id) => sessions.read(kind, id).catch(fail),
      find: (query, page) => sessions.find(query, page).catch(fail),
      write: (write) => sessions.write(write).catch(fail),
      remove: (query) => sessions.remove(query).catch(fail),
    };
    this.#sessions ??= new SessionManager(storage, this.#summary.isRecorded === true, () => this.flush());
    return this.#sessions.openTurn(request);
  }

  /** Its timers do not keep the process alive. */
  async #writeInBackground(): Promise<void> {
    const { runId, localWriters } = this.#lease;
    while (localWriters!.get(runId) === this) {
      if (this.#buffer.isEmpty && !this.lateResults.hasPending) localWriters!.delete(runId);
      else if (this.#buffer.isEmpty) await this.lateResults.waitForAny();
      else if (!(await this.writeLateChanges()))
        await new Promise((resolve) => setTimeout(resolve, LATE_WRITE_RETRY_DELAY_MS).unref());
    }
  }

  #renewLease(): void {
    if (this.#isRenewing) return;
    this.#isRenewing = true;
    const renewal = this.#enqueue(async () => {
      if (this.#onFailure && !this.#failure) await this.#lease.write(NO_CHANGES);
    });
    // Any other error is left to the next write, because the store may return before the current handlers end.
    renewal
      .catch((error: unknown) => isLeaseLost(error) && this.#reportFailure(error))
      .finally(() => (this.#isRenewing = false));
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#lastWrite.then(work);
    this.#lastWrite = done.catch(() => {});
    return done;
  }

  async #writeChanges(write: (changes: RecordChanges) => Promise<void>): Promise<void> {
    const changes = this.#buffer.takeChanges();
    try {
      await write(changes);
    } catch (error) {
      this.#buffer.restoreChanges(changes);
      this.#fail(error);
    }
  }

  #reportFailure(error: unknown): void {
    this.#failure = { error };
    this.#onFailure?.(error);
  }

  readonly #fail = (error: unknown): never => {
    this.#reportFailure(error);
    throw error;
  };
}

export function createSaveError(runId: string, cause: unknown): SpanloomError {
  const message = `The store could not save run ${runId}: ${errorMessage(cause)}. sweep or resume continues the run when the store is available.`;
  return new SpanloomError('save_failed', message, { cause, quotesData: true });
}
