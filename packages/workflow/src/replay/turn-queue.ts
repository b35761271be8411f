import { waitForPendingWork } from '../common/event-loop.ts';

/** How long nothing must happen before the replay checks whether the run can still make progress by itself. */
const QUIET_MS = 25;

/** After this, a handler that is neither finished nor waiting for the replay is assumed to wait for another handler. */
const MAX_QUIET_MS = 5000;

// Captured at import, so that fake timers in an application's tests cannot stall a replay.
const { setTimeout, clearTimeout } = globalThis;

export interface TurnQueueHost {
  /** True if no handler can do anything until a call returns. */
  isBlocked(): boolean;
  /** Called when the run is blocked, and no call is waiting for its turn. */
  onIdle(): void;
}

/** Releases the calls of a replay one at a time, in the order in which they settled in the recorded run. */
export class TurnQueue {
  readonly #host: TurnQueueHost;
  /** The orders of the calls that have not had their turn, highest first. */
  readonly #remaining: number[];
  /** By order. With a live model, one recorded call may answer several. */
  readonly #waiting = new Map<number, PromiseWithResolvers<void>>();
  /** Today's code may start its calls in an order that makes the recorded one impossible. */
  #isStrict = true;
  #isReleasing = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(orders: readonly number[], host: TurnQueueHost) {
    this.#remaining = orders.toSorted((a, b) => b - a);
    this.#host = host;
  }

  /** The turn of `Infinity` comes after all others. */
  waitForTurn(order: number): Promise<void> {
    const { promise } = this.#waiting.getOrInsertComputed(order, () => Promise.withResolvers());
    void this.#release();
    return promise;
  }

  /** Restarts the wait for the run to become idle. */
  watch(quietMs = 0): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (quietMs < MAX_QUIET_MS && !this.#host.isBlocked()) return this.watch(quietMs + QUIET_MS);
      if (this.#waiting.size === 0) return this.#host.onIdle();
      this.relax();
    }, QUIET_MS);
  }

  /** Releases all calls from now on without waiting for those that have not started. */
  relax(): void {
    this.#isStrict = false;
    void this.#release();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  async #release(): Promise<void> {
    if (this.#isReleasing) return;
    this.#isReleasing = true;
    for (;;) {
      await waitForPendingWork();
      const order = this.#isStrict
        ? (this.#remaining.at(-1) ?? Infinity)
        : this.#waiting.keys().reduce((a, b) => Math.min(a, b), Infinity);
      const turn = this.#waiting.get(order);
      if (!turn) break;
      if (this.#isStrict) this.#remaining.pop();
      this.#waiting.delete(order);
      turn.resolve();
    }
    this.#isReleasing = false;
    if (this.#waiting.size > 0 || this.#timer) this.watch();
  }
}
