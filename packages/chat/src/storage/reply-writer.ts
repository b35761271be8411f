import { setTimeout as sleep } from 'node:timers/promises';
import { SpanloomError } from '@spanloom/sink';
import { appendChunk } from '../protocol/chunks.ts';
import type { Chunk } from '../protocol/types.ts';
import { waitForTimeSlice } from './time-slices.ts';
import { getBatchKey, toReplyRecords } from './transcript.ts';
import type { Head, RecordChanges, Reply, Transcript, Turn } from './transcript.ts';

/** Together with a follower's poll interval, it must stay under the 250 ms in which a chunk reaches other replicas. */
const SYNC_INTERVAL_MS = 120;
const RENEWALS_PER_LEASE = 3;
const MAX_TAIL_LENGTH = 8192;

export interface WriterSettings {
  readonly transcript: Transcript;
  readonly leaseMs: number;
  readonly reportError: (error: unknown) => void;
}

/**
 * The one writer of a running reply. It stores new chunks in batches, renews its lease and watches for a stop request.
 * Each write names the revision that it replaces, so a writer that has been replaced can store nothing.
 */
export class ReplyWriter {
  readonly #settings: WriterSettings;
  readonly #runId: string;
  readonly #leaseId = crypto.randomUUID();
  readonly #controller = new AbortController();
  /** Chunks that a follower may have seen, so they never change. */
  readonly #chunks: Chunk[];
  readonly #batchKeys = new Set<string>();
  #newChunks: Chunk[] = [];
  #storedCount: number;
  #revision: string | undefined;
  #renewAt = 0;
  #isLost = false;
  #isReleasing = false;
  #isInOutage = false;
  #timer: NodeJS.Timeout | undefined;
  #syncing: Promise<void> | undefined;

  /** Makes `turn` the running one, atomically with `records`. Returns `undefined` if the revision is not `expected`. */
  static async acquire(
    settings: WriterSettings,
    turn: Turn,
    expected: string | undefined,
    records: RecordChanges,
  ): Promise<ReplyWriter | undefined> {
    const writer = new ReplyWriter(settings, turn, expected);
    if (!(await writer.#write(await writer.#createLeasedHead([]), records))) return undefined;
    writer.#scheduleSync();
    return writer;
  }

  private constructor(settings: WriterSettings, { runId, reply }: Turn, revision: string | undefined) {
    this.#settings = settings;
    this.#runId = runId;
    this.#chunks = [...reply.chunks];
    this.#storedCount = reply.chunks.length;
    this.#revision = revision;
  }

  /** Aborted when a stop is requested, or when the reply is taken over or deleted. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  append(chunk: Chunk): void {
    appendChunk(this.#newChunks, chunk);
  }

  /** Throws `conflict` if the reply is known to have been taken over or deleted. */
  throwIfLost(): void {
    if (this.#isLost) throw new SpanloomError('conflict', 'This reply was taken over, or its chat was deleted.');
  }

  /** Stores the reply as one record, and ends the lease. It waits out a store outage for the duration of a lease. */
  async release(reply: Omit<Reply, 'chunks'>): Promise<void> {
    this.#isReleasing = true;
    clearTimeout(this.#timer);
    await this.#syncing;
    const chunks = this.#sealChunks();
    const head = { runId: this.#runId, chunkCount: chunks.length, tail: [] };
    const records = toReplyRecords(this.#runId, { ...reply, chunks }, this.#batchKeys);
    for (const deadline = performance.now() + this.#settings.leaseMs; ;) {
      this.throwIfLost();
      try {
        if (await this.#write(head, records)) return;
        await this.#refresh();
      } catch (error) {
        if (performance.now() > deadline) throw error;
        await sleep(SYNC_INTERVAL_MS, undefined, { ref: false });
      }
    }
  }

  #scheduleSync(): void {
    if (this.#isLost || this.#isReleasing) return;
    this.#timer = setTimeout(() => void this.#syncInTimeSlice(), SYNC_INTERVAL_MS).unref();
  }

  async #syncInTimeSlice(): Promise<void> {
    await waitForTimeSlice();
    if (!this.#isReleasing) this.#syncing = this.#sync();
  }

  async #sync(): Promise<void> {
    try {
      const hasChanges = this.#sealChunks().length > this.#storedCount || performance.now() >= this.#renewAt;
      if (!hasChanges || !(await this.#storeBatch())) await this.#refresh();
      this.#isInOutage = false;
    } catch (error) {
      if (!this.#isInOutage) this.#settings.reportError(error);
      this.#isInOutage = true;
    }
    this.#scheduleSync();
  }

  /** A write that failed may have been committed. The next one then replaces its record with a longer batch. */
  async #storeBatch(): Promise<boolean> {
    const batch = this.#chunks.slice(this.#storedCount);
    const json = JSON.stringify(batch);
    const records: RecordChanges = new Map(batch.length > 0 ? [[getBatchKey(this.#storedCount), json]] : []);
    for (const key of records.keys()) this.#batchKeys.add(key);
    const isStored = await this.#write(
      await this.#createLeasedHead(json.length > MAX_TAIL_LENGTH ? [] : batch),
      records,
    );
    if (isStored) this.#storedCount += batch.length;
    return isStored;
  }

  /** Reads what other processes have written. */
  async #refresh(): Promise<void> {
    const { revision, head } = (await this.#settings.transcript.findHead()) ?? {};
    this.#isLost = head?.lease?.id !== this.#leaseId;
    this.#revision = revision;
    if (this.#isLost || head!.isStopRequested) this.#controller.abort();
  }

  async #write(head: Head, records: RecordChanges): Promise<boolean> {
    const revision = await this.#settings.transcript.write(this.#revision, head, records);
    if (revision === undefined) return false;
    this.#revision = revision;
    this.#renewAt = performance.now() + this.#settings.leaseMs / RENEWALS_PER_LEASE;
    return true;
  }

  async #createLeasedHead(tail: readonly Chunk[]): Promise<Head> {
    const { transcript, leaseMs } = this.#settings;
    const lease = { id: this.#leaseId, expiresAt: (await transcript.getTime()) + leaseMs };
    return { runId: this.#runId, lease, isStopRequested: this.signal.aborted, chunkCount: this.#chunks.length, tail };
  }

  #sealChunks(): readonly Chunk[] {
    for (const chunk of this.#newChunks) this.#chunks.push(chunk);
    this.#newChunks = [];
    return this.#chunks;
  }
}
