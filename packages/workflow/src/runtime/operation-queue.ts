import { createSharedStorage } from '@spanloom/sink/util';
import type { MaybePromise } from '../common/coroutine.ts';
import { drainMicrotasks, yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import { UnorderedList } from '../common/unordered-list.ts';
import { getEffectFrame, runInEffectFrame } from '../state/effect-frame.ts';

interface Turn {
  readonly order: number;
  readonly take: () => Promise<unknown>;
}

/** An operation whose function or child is running, and may start further operations of the same handler. */
interface OperationFrame {
  readonly queue: OperationQueue;
  readonly parent: OperationFrame | undefined;
  isRunning: boolean;
}

const currentFrame = createSharedStorage<OperationFrame>('operationFrame');

interface HeldOperation {
  readonly getRequestIds: () => readonly string[];
  readonly reject: (error: unknown) => void;
  /** For a request: the number of turns that had been taken when it was made. */
  readonly requestedAtTurn: number | undefined;
  readonly enclosing: OperationFrame | undefined;
}

/** Ends the wait of the held operations, and returns the error with which they reject. `areAllOutrun` is set if each is a request since which the handler has observed another operation. */
export type PauseHandler = (getRequestIds: () => string[], areAllOutrun: boolean) => unknown;

/**
 * Decides when a handler observes the end of each of its operations. If it may be replayed, it observes them one at a
 * time, in their recorded order, and reacts to each before it observes the next. It observes a pause last.
 */
export class OperationQueue {
  /** The operations in progress, with their names. The attempt does not end before they settle. */
  readonly active: UnorderedList<{ readonly promise: Promise<unknown>; readonly name: string | undefined }> =
    new UnorderedList();
  /** The order of the operation to which the handler is reacting, without a timer or I/O in between. */
  currentOrder: number | undefined;
  turnCount = 0;
  readonly #isOrdered: boolean;
  readonly #onPause: PauseHandler;
  /** Sorted by `order`. */
  readonly #turns: Turn[] = [];
  readonly #held: HeldOperation[] = [];
  #isDispatching = false;

  constructor(isOrdered: boolean, onPause: PauseHandler) {
    this.#isOrdered = isOrdered;
    this.#onPause = onPause;
  }

  /** Adds an operation to `active`. Its rejection is never unhandled. */
  track<T>(operation: Promise<T>, name?: string): Promise<T> {
    const slot = this.active.add({ promise: operation, name });
    const remove = (): void => {
      this.active.delete(slot);
      if (this.#held.length > 0) void this.#dispatch();
    };
    operation.then(remove, remove);
    return operation;
  }

  /** Calls `observe` after the operations that have a lower `order` and are already waiting. */
  waitForTurn<T>(order: number | undefined, observe: () => MaybePromise<T>): MaybePromise<T> {
    if (!this.#isOrdered) return observe();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    // The writes that `observe` merges belong to the effect that started the operation, whatever dispatches its turn.
    const frame = getEffectFrame();
    const turn = {
      order: order ?? -1,
      take: () => Promise.try(runInEffectFrame<MaybePromise<T>>, frame, observe).then(resolve, reject),
    };
    this.#turns.splice(this.#turns.findLastIndex((other) => other.order <= turn.order) + 1, 0, turn);
    void this.#dispatch();
    return promise;
  }

  /** Runs the body of an operation. If it waits for a pause of the same handler, that pause does not wait for it. */
  async runBody<T>(body: () => Promise<T>): Promise<T> {
    const frame = { queue: this, parent: currentFrame.getStore(), isRunning: true };
    return await currentFrame
      .getStorage()
      .run(frame, body)
      .finally(() => (frame.isRunning = false));
  }

  /** Rejects when every other operation has settled, or is waiting for the pause too. */
  waitForPause(getRequestIds: HeldOperation['getRequestIds'], requestedAtTurn?: number): Promise<never> {
    const { promise, reject } = Promise.withResolvers<never>();
    this.#held.push({ getRequestIds, reject, requestedAtTurn, enclosing: currentFrame.getStore() });
    void this.#dispatch();
    return promise;
  }

  async #dispatch(): Promise<void> {
    if (this.#isDispatching) return;
    this.#isDispatching = true;
    for (;;) {
      // Lets the handler react to the previous result, which may start an operation that must be observed next.
      await (yieldIfTimeSliceElapsed() ?? drainMicrotasks());
      this.currentOrder = undefined;
      const turn = this.#turns.shift();
      if (!turn) break;
      this.currentOrder = turn.order;
      this.turnCount++;
      await turn.take();
    }
    this.#isDispatching = false;
    if (this.#held.length === 0 || this.#held.length + this.#countEnclosing() < this.active.size) return;
    const held = this.#held.splice(0);
    const areAllOutrun = held.every(({ requestedAtTurn = Infinity }) => requestedAtTurn < this.turnCount);
    const error = this.#onPause(() => held.flatMap(({ getRequestIds }) => getRequestIds()), areAllOutrun);
    for (const { reject } of held) reject(error);
  }

  /** Counts the operations of this handler inside which a held one was started. */
  #countEnclosing(): number {
    const frames = new Set<OperationFrame>();
    for (const { enclosing } of this.#held) {
      for (let frame = enclosing; frame; frame = frame.parent)
        if (frame.queue === this && frame.isRunning) frames.add(frame);
    }
    return frames.size;
  }
}
