import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import { isFinalStatus, type RunStatus } from '../common/result.ts';
import type { RecordChanges } from '../journal/write-buffer.ts';
import { findRow, findRunRow, type Row, type RowWrite } from './backend.ts';
import { getLeaseToken, heldLeases } from './held-leases.ts';
import { createSaveError, type RunLease, type RunWriter } from './run-writer.ts';
import type { SessionStorage } from './session-storage.ts';
import type { StoreClient } from './store-client.ts';
import type { Store } from './store.ts';

const DEFAULT_LEASE_MS = 45_000;
const RENEWALS_PER_LEASE = 3;
const MIN_RETRY_DELAY_MS = 10;
const MAX_RETRY_DELAY_MS = 1000;

/** A checkpoint does not extend the lease while this fraction of it remains, which saves the database an index update. */
const FRESH_LEASE_RATIO = 0.95;

/** Waiting cannot resolve these errors of a backend. */
const PERMANENT_ERROR_CODES = new Set(['store_closed', 'not_a_store', 'unsupported_format']);

/** True if one lease wrote both rows. */
export function hasSameLease(a: Row, b: Row): boolean {
  return getLeaseToken(a) === getLeaseToken(b);
}

/**
 * A lease on a run in a store. Each write names the revision that it replaces, so after any other process has written
 * the row, by taking over or cancelling the run, all writes through this lease fail.
 */
export class StoreLease implements RunLease {
  readonly runId: string;
  readonly isNewRun: boolean;
  readonly renewalIntervalMs: number;
  readonly localWriters: Map<string, RunWriter>;
  readonly #client: StoreClient;
  readonly #durationMs: number;
  readonly #token = crypto.randomUUID();
  #row: Row;
  #writeCount = 0;
  /** When its last successful write started, and the one in progress, by `performance.now()`. */
  #lastWriteTime = 0;
  #writeStartTime: number | undefined;
  /** When the first of the current series of failed calls started, by `performance.now()`. */
  #outageStartTime: number | undefined;

  /** `row` is the stored row, or has an empty `revision` if the run is new. */
  constructor(store: Store, row: Row, durationMs: number = store.lease ?? DEFAULT_LEASE_MS) {
    this.runId = row.id;
    this.isNewRun = !row.revision;
    this.renewalIntervalMs = durationMs / RENEWALS_PER_LEASE;
    this.#client = store['~client'];
    this.localWriters = this.#client.writers;
    this.#durationMs = durationMs;
    this.#row = row;
  }

  get sessions(): SessionStorage {
    const client = this.#client;
    return {
      read: (kind, id) => this.#retryDuringOutage(() => client.backend.read(kind, id)),
      find: (query, page) => this.#retryDuringOutage(() => client.backend.find(query, page)),
      write: (write) => this.#retryDuringOutage(() => this.#writeIdempotently(write)),
      remove: (query) => this.#retryDuringOutage(() => client.backend.remove(query)),
      findRun: (runId) => this.#retryDuringOutage(() => client.findRun(runId)),
    };
  }

  get mayHaveExpired(): boolean {
    return (this.#client.clock.estimate() ?? Infinity) >= this.#row.wakeAt!;
  }

  async acquire(summary: string, changes: RecordChanges): Promise<void> {
    if (await this.#writeRow({ status: 'running', summary }, changes)) {
      heldLeases.set(this.#token, () => this.#wasBlocked());
      return;
    }
    const problem = this.isNewRun
      ? 'already exists. Resume it, or choose another runId'
      : 'was resumed by another caller first. See store.inspect(runId)';
    throw new SpanloomError('conflict', `Run ${this.runId} ${problem}.`);
  }

  async write(changes: RecordChanges): Promise<void> {
    if (!(await this.#writeRow(undefined, changes))) throw await this.#createLostLeaseError();
  }

  async release(fields: Parameters<RunLease['release']>[0], changes: RecordChanges, clear: boolean): Promise<void> {
    if (!(await this.#writeRow(fields, clear ? new Map() : changes, clear))) throw await this.#createLostLeaseError();
  }

  close(): void {
    heldLeases.delete(this.#token);
  }

  async discard(): Promise<void> {
    await this.#retryDuringOutage(() =>
      this.#client.backend.remove({ kind: 'run', id: this.runId, statuses: ['running'] }),
    );
  }

  /** It reads the row first, because a write that failed with an error may have been committed. */
  async writeLate(records: RecordChanges): Promise<void> {
    const { backend } = this.#client;
    try {
      const stored = await findRunRow(backend, this.runId);
      if (!stored || !hasSameLease(stored, this.#row) || isFinalStatus(stored.status as RunStatus)) return;
      const row = { ...stored, revision: `${this.#token}:${crypto.randomUUID()}` };
      await backend.write({ row, expected: stored.revision, isStep: true, clear: false, records });
    } catch (error) {
      if (!isPermanentError(error)) throw error;
    }
  }

  #writeRow(fields: Partial<Row> | undefined, records: RecordChanges, clear = false): Promise<boolean> {
    const client = this.#client;
    const previous = this.#row;
    const revision = `${this.#token}:${this.#writeCount}`;
    this.#writeStartTime = performance.now();
    return this.#retryDuringOutage(async () => {
      const now = client.clock.estimate() ?? (await client.clock.read());
      const isStep = !fields && previous.wakeAt! - now > this.#durationMs * FRESH_LEASE_RATIO;
      const wakeAt = isStep ? previous.wakeAt : now + this.#durationMs;
      const row = { ...previous, revision, updatedAt: Date.now(), wakeAt, ...fields };
      const expected = previous.revision || undefined;
      if (!(await this.#writeIdempotently({ row, expected, isStep, clear, records }))) return false;
      client.hasWritten = true;
      this.#writeCount++;
      this.#lastWriteTime = this.#writeStartTime!;
      this.#writeStartTime = undefined;
      this.#row = row;
      return true;
    });
  }

  /** True if a renewal is overdue, and was not attempted in time. */
  #wasBlocked(): boolean {
    const now = performance.now();
    const dueTime = this.#lastWriteTime + this.#durationMs * FRESH_LEASE_RATIO;
    return (this.#writeStartTime ?? now) >= dueTime && this.#outageStartTime === undefined;
  }

  /** If the row already has the write's revision, an earlier attempt was committed although it failed with an error. */
  async #writeIdempotently(write: RowWrite): Promise<boolean> {
    const { backend } = this.#client;
    const { kind, id, revision } = write.row;
    if (await backend.write(write)) return true;
    const stored = await findRow(backend, kind, id);
    return stored?.revision === revision && (await backend.write({ ...write, expected: revision }));
  }

  /** Rejects with `save_failed` after the store has failed for the duration of the lease. */
  async #retryDuringOutage<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      const startTime = performance.now();
      try {
        const result = await call();
        this.#outageStartTime = undefined;
        return result;
      } catch (cause) {
        const elapsedMs = performance.now() - (this.#outageStartTime ??= startTime);
        const remainingMs = this.#durationMs - elapsedMs;
        if (remainingMs <= 0 || !this.#client.hasWritten || isPermanentError(cause)) {
          throw createSaveError(this.runId, cause);
        }
        // Jitter, so that all runs do not reconnect at once.
        const delayMs = MIN_RETRY_DELAY_MS + Math.random() * Math.min(elapsedMs, MAX_RETRY_DELAY_MS);
        await new Promise((resolve) => setTimeout(resolve, Math.min(delayMs, remainingMs)));
      }
    }
  }

  async #createLostLeaseError(): Promise<SpanloomError> {
    const stored = await findRunRow(this.#client.backend, this.runId).catch(() => undefined);
    if (stored?.status === 'cancelled')
      return new SpanloomError('cancelled', `Run ${this.runId} was cancelled in its store.`);
    const message = `Run ${this.runId} was taken over or deleted, so this process has stopped running it. If it was only slow, raise "lease".`;
    return new SpanloomError('conflict', message);
  }
}

function isPermanentError(error: unknown): boolean {
  return isSpanloomError(error) && PERMANENT_ERROR_CODES.has(error.code);
}
