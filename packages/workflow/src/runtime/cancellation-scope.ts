import { yieldToEventLoop } from '../common/event-loop.ts';
import { UnorderedList, type Slot } from '../common/unordered-list.ts';

/** How long the engine waits for aborted work before it abandons that work. */
export const GRACE_PERIOD_MS = 5000;

type Reject = (reason: unknown) => void;

/** A node in a run's cancellation tree. Its `AbortSignal` is created on demand, because that takes longer than a step. */
export class CancellationScope {
  aborted = false;
  reason: unknown;
  /** The work could have observed an abort, so what it throws after one is attributed to that abort. */
  isObserved = false;
  isAbandoned = false;
  // Not `#private`, because a child scope may come from another installed copy of this package.
  private children: UnorderedList<CancellationScope> | undefined;
  readonly #slotInParent: Slot<CancellationScope> | undefined;
  readonly #parent: CancellationScope | undefined;
  #controller: AbortController | undefined;
  #races: UnorderedList<Reject> | undefined;
  #rejectAbandoned: Reject | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parent?: CancellationScope) {
    this.#parent = parent;
    if (parent) this.#slotInParent = (parent.children ??= new UnorderedList()).add(this);
    if (parent?.aborted) this.abort(parent.reason);
  }

  get signal(): AbortSignal {
    this.isObserved = true;
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.aborted) this.#controller.abort(this.reason);
    }
    return this.#controller.signal;
  }

  throwIfAborted(): void {
    if (!this.aborted) return;
    this.isObserved = true;
    throw this.reason;
  }

  /** Aborts this scope and its descendants. Work that is still running after `gracePeriodMs` is abandoned. */
  abort(reason: unknown, gracePeriodMs?: number): void {
    if (this.#isClosed) return;
    if (gracePeriodMs !== undefined) this.#graceTimer ??= setTimeout(() => void this.abandon(), gracePeriodMs);
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    for (const child of this.children?.toArray() ?? []) child.abort(reason);
    this.#controller?.abort(reason);
    for (const reject of this.#races?.toArray() ?? []) reject(reason);
  }

  /** Settles like `work`, but rejects as soon as the scope is aborted. */
  race<T>(work: PromiseLike<T>): Promise<T> {
    this.isObserved = true;
    return new Promise((resolve, reject) => {
      if (this.aborted) reject(this.reason);
      const races = (this.#races ??= new UnorderedList());
      const slot = races.add(reject);
      Promise.resolve(work).then(
        (value) => (races.delete(slot), resolve(value)),
        (error: unknown) => (races.delete(slot), reject(error)),
      );
    });
  }

  /** Settles like `work`, but rejects when the grace period of an abort ends. */
  raceAbandonment<T>(work: PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isAbandoned) reject(this.reason);
      this.#rejectAbandoned = reject;
      work.then(resolve, reject);
    });
  }

  /** Resolves when `event` does, or after `timeoutMs`. Rejects as soon as the scope is aborted. */
  async waitFor(event: Promise<unknown> | undefined, timeoutMs: number | undefined): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs);
    void event?.then(resolve);
    await this.race(promise).finally(() => clearTimeout(timer));
  }

  /** Stops waiting for the work, from the leaves up, so that each span ends before its parent. */
  async abandon(): Promise<void> {
    if (this.children?.size) {
      await Promise.all(this.children.toArray().map((child) => child.abandon()));
      await yieldToEventLoop();
    }
    this.isObserved = this.isAbandoned = true;
    this.#rejectAbandoned?.(this.reason);
  }

  /** Returns the number of steps from this scope to its outermost ancestor with the same abort reason. */
  findAbortDepth(): number {
    return this.#parent?.aborted && this.#parent.reason === this.reason ? this.#parent.findAbortDepth() + 1 : 0;
  }

  getAncestor(depth: number): CancellationScope {
    return depth > 0 && this.#parent ? this.#parent.getAncestor(depth - 1) : this;
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (this.#graceTimer) clearTimeout(this.#graceTimer);
    this.#parent?.children!.delete(this.#slotInParent!);
  }
}
