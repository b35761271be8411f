import { runUntraced } from '../sink/untraced.ts';
import { Backoff } from './backoff.ts';
import { BatchQueue, createBatch, type Batch, type Sized } from './batch-queue.ts';
import type { DeliveryRecorder } from './delivery-stats.ts';
import { HeapAccount } from './heap-account.ts';
import { toExportError } from './quote.ts';
import { getRemainingMs, raceDeadline } from './timing.ts';
import { TIMEOUT_ERROR, type ExportResult, type Transport } from './transport.ts';

const MAX_BATCH_BYTES = 2 * 1024 * 1024;
const MIN_BATCH_BYTES = 2048;
/** A larger batch is split if it is interrupted repeatedly: some proxies close the connection, and slow links time out. */
const LARGE_BATCH_BYTES = 256 * 1024;
/** An outage that lasts this long is reported as a problem. */
const OUTAGE_WARNING_MS = 30_000;

interface QueueSettings<Item> {
  readonly maxQueueBytes: number;
  /** How long a batch waits for more items. */
  readonly delayMs: number;
  readonly maxItems?: number | undefined;
  /** Such items are dropped last when the queue is full. */
  isHighPriority?(item: Item): boolean;
  truncate?(item: Item, maxBytes: number): Item;
}

/** The queue of one signal for one destination. Every item that is added is recorded as delivered or as dropped. */
export class ExportQueue<Item extends Sized = Sized> {
  readonly transport: Transport<Item>;
  readonly recorder: DeliveryRecorder;

  readonly #settings: QueueSettings<Item>;
  readonly #batches = new BatchQueue<Item>();
  readonly #inFlight = new Map<Batch<Item>, { cancel?: () => void }>();
  /** The items that are queued or in flight. */
  readonly #pending = new HeapAccount();
  readonly #backoff = new Backoff();
  /** One callback for each flush in progress, which checks whether that flush is complete. */
  readonly #flushChecks = new Set<() => void>();
  readonly #maxBatchBytes: number;
  /** The current size limit of a batch. It shrinks when the receiver rejects a request as too large. */
  #batchBytes: number;
  /** Batches up to this sequence number are sent even if they are not full. */
  #dueSequence = 0;
  #timer: NodeJS.Timeout | undefined;
  #timerDeadline = Infinity;
  #isExiting = false;
  #isSending = false;

  constructor(transport: Transport<Item>, recorder: DeliveryRecorder, settings: QueueSettings<Item>) {
    this.transport = transport;
    this.recorder = recorder;
    this.#settings = settings;
    this.#maxBatchBytes = this.#batchBytes = Math.min(MAX_BATCH_BYTES, transport.maxBytes, settings.maxQueueBytes / 16);
  }

  /** The number of items that are queued or in flight. */
  get pendingCount(): number {
    return this.#pending.count;
  }

  add(item: Item): void {
    const { maxQueueBytes, delayMs } = this.#settings;
    const maxItemBytes = Math.min(this.transport.maxBytes, maxQueueBytes / 4);
    if (item.bytes > maxItemBytes) item = this.#settings.truncate?.(item, maxItemBytes) ?? item;
    if (!this.#reserveSpace(item)) return this.#recordOverflow(1);
    this.#pending.add(1, item.bytes);
    const isNewBatch = this.#batches.add(item, this.#getMaxItems(), this.#batchBytes);
    if (this.transport.isImmediate) this.flushNow();
    else if (isNewBatch) this.#scheduleSend(performance.now() + (this.#batches.first!.isSealed ? 0 : delayMs));
  }

  /** Removes the queued items that satisfy `predicate`, without counting them as dropped. */
  discard(predicate: (item: Item) => boolean): void {
    this.#release(this.#batches.evict(predicate));
  }

  /** Starts sending what is queued, without waiting for batches to fill. */
  flushNow(): void {
    this.#dueSequence = this.#batches.lastSequence;
    this.#sendReadyBatches();
  }

  /** Sends what is queued, then flushes the transport. Returns false if some of it is still pending at `deadline`. */
  async flush(deadline: number): Promise<boolean> {
    const { lastSequence } = this.#batches;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const checkProgress = (): void => {
      if (this.#getOldestSequence() > lastSequence) resolve(true);
      else if (this.#inFlight.size === 0 && this.#backoff.throttledUntil > deadline) resolve(false);
    };
    this.#flushChecks.add(checkProgress);
    this.flushNow();
    const isDrained = await raceDeadline(promise, deadline);
    this.#flushChecks.delete(checkProgress);
    if (isDrained) await this.#callTransport('flush', deadline);
    return isDrained === true;
  }

  /** One iteration of a flush without the event loop. Returns true if another one could deliver more before `deadline`. */
  flushSync(deadline: number): boolean {
    const worksWithoutEventLoop = this.transport.flushSync !== undefined;
    // The responses to these requests can no longer be read. If they were received, their items arrive twice.
    if (worksWithoutEventLoop && !this.#isExiting) this.#cancelRequests();
    this.#isExiting = true;
    this.transport.flushSync?.();
    this.flushNow();
    if (this.#inFlight.size > 0) return worksWithoutEventLoop;
    return this.pendingCount > 0 && this.#backoff.getNextAttemptTime(true) <= deadline;
  }

  /** Reports that pending items are late, with the cause. */
  reportDelay(): void {
    this.recorder.recordDelay(this.#backoff.error ?? TIMEOUT_ERROR);
  }

  /** Cancels all requests, and counts all pending items as dropped. `when` completes "export aborted ...". */
  abort(when: string): void {
    const { code, reason } = this.#backoff.error ?? TIMEOUT_ERROR;
    const count = this.pendingCount;
    this.#cancelRequests();
    this.discard(() => true);
    this.#isExiting = false;
    clearTimeout(this.#timer);
    this.#timerDeadline = Infinity;
    if (count > 0) this.recorder.recordDropped(count, { code, reason: `export aborted ${when}: ${reason}` });
    for (const checkProgress of this.#flushChecks) checkProgress();
  }

  /** Drops what is still pending, and closes the transport. */
  async close(deadline: number): Promise<void> {
    this.abort('at shutdown');
    await this.#callTransport('close', deadline);
  }

  /** The application's exporter may throw, reject or hang. */
  async #callTransport(method: 'flush' | 'close', deadline: number): Promise<void> {
    try {
      await raceDeadline(Promise.resolve(this.transport[method]?.()), deadline);
    } catch (error) {
      this.recorder.recordDelay(toExportError(error));
    }
  }

  #sendReadyBatches(): void {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#isFirstBatchReady()) this.#sendBatch(this.#batches.takeFirst());
    this.#isSending = false;
    for (const checkProgress of this.#flushChecks) checkProgress();
  }

  /** If the first batch is only waiting for a time, this also sets the timer. */
  #isFirstBatchReady(): boolean {
    const batch = this.#batches.first;
    if (!batch) return false;
    // A failing destination gets one request at a time. At exit, no asynchronous request would ever free its slot.
    const concurrency = this.#backoff.error ? 1 : this.transport.concurrency;
    const ignoresConcurrency = this.#isExiting && !this.transport.flushSync;
    if (!ignoresConcurrency && this.#inFlight.size >= concurrency) return false;

    const isDue = batch.isSealed || batch.sequence <= this.#dueSequence;
    const nextAttemptTime = this.#backoff.getNextAttemptTime(this.#flushChecks.size > 0 || this.#isExiting);
    const readyTime = Math.max(isDue ? 0 : batch.createdAt + this.#settings.delayMs, nextAttemptTime);
    if (readyTime <= performance.now()) return true;
    this.#scheduleSend(readyTime);
    return false;
  }

  #scheduleSend(time: number): void {
    if (time >= this.#timerDeadline) return;
    clearTimeout(this.#timer);
    this.#timerDeadline = time;
    const onTimer = (): void => {
      this.#timerDeadline = Infinity;
      this.#sendReadyBatches();
    };
    this.#timer = runUntraced(() => setTimeout(onTimer, getRemainingMs(time))).unref();
  }

  #sendBatch(batch: Batch<Item>): void {
    const isOversized = batch.bytes > this.#batchBytes || batch.items.length > this.#getMaxItems();
    if (isOversized && this.#splitBatch(batch)) return;
    const request: { cancel?: () => void } = {};
    const onResult = (result: ExportResult): void => {
      if (this.#inFlight.get(batch) !== request) return;
      this.#inFlight.delete(batch);
      this.#handleResult(batch, result);
      this.#sendReadyBatches();
    };
    batch.attemptCount++;
    this.#inFlight.set(batch, request);
    request.cancel = runUntraced(() => this.transport.send(batch.items, onResult, this.#isExiting));
  }

  #handleResult(batch: Batch<Item>, result: ExportResult): void {
    if (result.kind === 'retry') {
      this.#backoff.recordFailure(result.error, result.retryAfterMs);
      if (performance.now() - this.#backoff.failingSince > OUTAGE_WARNING_MS) this.reportDelay();
      const mayBeTooLarge = result.wasInterrupted && batch.attemptCount > 1 && batch.bytes > LARGE_BATCH_BYTES;
      if (!(mayBeTooLarge && this.#shrinkBatch(batch))) this.#batches.requeue(batch);
      return;
    }
    this.#backoff.reset();
    if (result.kind === 'rerouted') return this.#batches.requeue(batch);
    if (result.kind === 'too-large' && this.#shrinkBatch(batch)) return;
    if (result.kind === 'unencodable' && this.#splitBatch(batch)) return;

    const count = batch.items.length;
    let droppedCount = 0;
    this.#release(batch);
    if (result.kind !== 'accepted') {
      droppedCount = result.kind === 'partial' ? Math.min(result.rejectedCount, count) : count;
      this.recorder.recordDropped(droppedCount, result.error);
    }
    if (droppedCount === count) return;
    this.recorder.recordDelivered(count - droppedCount);
    // A limit that was lowered after a rejection recovers gradually.
    this.#batchBytes = Math.min(this.#batchBytes * 1.01, this.#maxBatchBytes);
  }

  /** Lowers the batch size, and requeues `batch` split or truncated. Returns false if it cannot be made smaller. */
  #shrinkBatch(batch: Batch<Item>): boolean {
    this.#batchBytes = Math.max(MIN_BATCH_BYTES, Math.min(this.#batchBytes, batch.bytes * 0.6));
    if (this.#splitBatch(batch)) return true;
    const truncated = this.#settings.truncate?.(batch.items[0]!, batch.bytes / 2);
    if (!truncated || truncated.bytes >= batch.bytes) return false;
    this.#pending.add(0, truncated.bytes - batch.bytes);
    this.#batches.requeue(createBatch([truncated], batch.sequence));
    return true;
  }

  #splitBatch({ items, sequence }: Batch<Item>): boolean {
    if (items.length < 2) return false;
    const middle = items.length >> 1;
    this.#batches.requeue(createBatch(items.slice(0, middle), sequence), createBatch(items.slice(middle), sequence));
    return true;
  }

  /** The last tenth of the queue is reserved for high-priority items, which also evict the others. */
  #reserveSpace(item: Item): boolean {
    const settings = this.#settings;
    const requiredBytes = this.#pending.bytes + item.bytes;
    const maxBytes = Math.min(settings.maxQueueBytes, this.#pending.getMaxBytes(item.bytes));
    if (requiredBytes <= maxBytes * 0.9) return true;
    if (!settings.isHighPriority?.(item)) return false;
    const excessBytes = requiredBytes - maxBytes;
    const evicted = this.#batches.evict((queued) => !settings.isHighPriority!(queued), excessBytes);
    this.#release(evicted);
    if (evicted.items.length > 0) this.#recordOverflow(evicted.items.length);
    return evicted.bytes >= excessBytes;
  }

  #recordOverflow(count: number): void {
    const limit =
      this.#pending.getMaxBytes(1) < this.#settings.maxQueueBytes ? "the process's heap limit" : 'maxQueueBytes';
    const cause = this.#backoff.error?.reason ?? `the destination is too slow. Sample, omit, or raise ${limit}`;
    this.recorder.recordDropped(count, { code: 'queue_full', reason: `the queue is full: ${cause}` });
  }

  #release(batch: Batch<Item>): void {
    this.#pending.add(-batch.items.length, -batch.bytes);
  }

  /** Cancels the requests in flight, and requeues their batches. */
  #cancelRequests(): void {
    for (const [batch, request] of this.#inFlight) {
      this.#inFlight.delete(batch);
      request.cancel?.();
      this.#batches.requeue(batch);
    }
  }

  #getMaxItems(): number {
    return this.#settings.maxItems ?? this.transport.maxItems;
  }

  #getOldestSequence(): number {
    const sequences = Array.from(this.#inFlight.keys(), (batch) => batch.sequence);
    return Math.min(this.#batches.first?.sequence ?? Infinity, ...sequences);
  }
}
