import { onAbort } from '@spanloom/sink/util';
import { yieldToEventLoop } from '../common/event-loop.ts';
import type { EventListener, RunEvent } from '../common/events.ts';
import type { StreamOptions } from './run-options.ts';

/** The number of newest events that an overflow keeps. Without a reader, twice as many cause one. */
const KEPT_EVENTS = 10_000;

/** How far a reader may fall behind the run before an overflow. The run never waits for it. */
const MAX_READER_BACKLOG = 100_000;

/** A run's events, which can be iterated once. If the run fails, the loop throws after the last event. */
export interface RunStream<Result> extends AsyncIterable<RunEvent> {
  /** Settles like `run`. */
  readonly result: Promise<Result>;
}

type NextResult = IteratorResult<RunEvent, undefined>;

const DONE: NextResult = { done: true, value: undefined };

/** Starts the run immediately. The run ends its own spans, so none stays open however the stream is consumed. */
export function streamRun<Result>(
  { signal, detach = false }: StreamOptions & { readonly signal?: AbortSignal | undefined },
  start: (signal: AbortSignal | undefined, listener: EventListener) => Promise<Result>,
): RunStream<Result> {
  const controller = detach ? undefined : new AbortController();
  const queue = new EventQueue();
  const removeAbortListener = signal && onAbort(signal, () => controller?.abort(signal.reason));

  const result = start(controller?.signal ?? signal, (event) => queue.push(event));
  const settled = result
    .then(
      () => queue.end(undefined),
      (error: unknown) => queue.end({ error }),
    )
    .then(removeAbortListener);

  const iterator: AsyncIterator<RunEvent, undefined> = {
    next: () => queue.next(),
    async return() {
      queue.discard();
      if (!controller) return DONE;
      controller.abort();
      // Wait for the run to end, so that a flush after the loop includes all its spans.
      await settled;
      return DONE;
    },
  };
  return {
    result,
    [Symbol.asyncIterator]() {
      queue.hasReader = true;
      return iterator;
    },
  };
}

class EventQueue {
  hasReader = false;
  #events: RunEvent[] = [];
  #readIndex = 0;
  /** Nothing has been read since the last overflow. */
  #isStalled = false;
  #overflowCheck: Promise<void> | undefined;
  #readers: ((next: NextResult | Promise<NextResult>) => void)[] = [];
  #hasEnded = false;
  #failure: { readonly error: unknown } | undefined;

  push(event: RunEvent): void {
    if (this.#hasEnded) return;
    const reader = this.#readers.shift();
    if (reader) return reader({ done: false, value: event });
    const backlog = this.#events.push(event) - this.#readIndex;
    if (!this.hasReader || this.#isStalled) return this.#discardOverflow(2 * KEPT_EVENTS);
    if (backlog < MAX_READER_BACKLOG || this.#overflowCheck !== undefined) return;
    // A reader cannot run during a synchronous burst of events, so it first gets the chance to catch up.
    this.#overflowCheck = yieldToEventLoop().then(() => {
      this.#overflowCheck = undefined;
      this.#discardOverflow(MAX_READER_BACKLOG);
    });
  }

  #discardOverflow(maxBacklog: number): void {
    const backlog = this.#events.length - this.#readIndex;
    if (backlog < maxBacklog) return;
    const oldest = this.#events[this.#readIndex]!;
    const lost = backlog - KEPT_EVENTS + (oldest.type === 'overflow' ? oldest.lost - 1 : 0);
    this.#events = [{ type: 'overflow', lost, path: oldest.path.slice(0, 1) }, ...this.#events.slice(-KEPT_EVENTS)];
    this.#readIndex = 0;
    this.#isStalled = true;
  }

  next(): Promise<NextResult> {
    const value = this.#events[this.#readIndex];
    this.#isStalled = false;
    if (value) {
      if (++this.#readIndex * 2 >= this.#events.length) {
        this.#events = this.#events.slice(this.#readIndex);
        this.#readIndex = 0;
      }
      return Promise.resolve({ done: false, value });
    }
    if (!this.#hasEnded) return new Promise((resolve) => this.#readers.push(resolve));
    const failure = this.#failure;
    this.#failure = undefined;
    return failure ? Promise.reject(failure.error) : Promise.resolve(DONE);
  }

  end(failure: { readonly error: unknown } | undefined): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#failure = failure;
    for (const reader of this.#readers.splice(0)) reader(this.next());
  }

  discard(): void {
    this.#events = [];
    this.#failure = undefined;
    this.end(undefined);
  }
}
