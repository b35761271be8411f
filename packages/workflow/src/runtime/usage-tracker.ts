import { SpanEvent } from '@spanloom/semconv';
import { isSpanloomError, SpanloomError, type Span } from '@spanloom/sink';
import { logWarning } from '@spanloom/sink/util';
import { addUsage, NO_USAGE, type Budget, type Usage } from '../common/usage.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import type { CancellationScope } from './cancellation-scope.ts';

// Two keys, because a run and the runnable at its root share a journal node.
const RUN_USAGE = defineRecordKey<Usage>('usage:run');
const NESTED_USAGE = defineRecordKey<Usage>('usage');

/** Delays `call` until a budget that other processes also spend has room for it. */
export type CallGate = <T extends { readonly usage: Usage }>(
  scope: Pick<CancellationScope, 'race'>,
  call: () => Promise<T>,
) => Promise<T>;

interface Caller {
  readonly scope: Pick<CancellationScope, 'race'>;
  readonly span: Span | undefined;
}

/** Sums the usage of a run, or of a part of it, and enforces its budget. The sum is a journal record. */
export class UsageTracker {
  /** This tracker, then those that enclose it, which may be of another copy of this package. */
  readonly chain: readonly UsageTracker[];
  readonly limiter: BudgetLimiter | undefined;
  /** Set on the outermost tracker of a job under a scheduler. */
  declare gate?: CallGate;
  /** A spent budget has rejected a call under this tracker, whether or not a handler caught the error. */
  hasRejectedCall = false;
  readonly #journal: JournalNode;
  readonly #key: RecordKey<Usage>;
  readonly #unsaved: Usage[] = [];

  constructor(journal: JournalNode, parent?: UsageTracker, budget?: Budget, isRun: boolean = !parent) {
    this.chain = parent ? [this, ...parent.chain] : [this];
    this.limiter = budget && new BudgetLimiter(this, budget);
    this.#journal = journal;
    this.#key = isRun ? RUN_USAGE : NESTED_USAGE;
  }

  get total(): Usage {
    return this.#unsaved.reduce(addUsage, this.#journal.get(this.#key) ?? NO_USAGE);
  }

  /** Counts a call without saving it. If it were saved before its result, a crash would make it count twice. */
  addUnsaved(call: Usage): void {
    this.#unsaved.push(call);
    this.chain[1]?.addUnsaved(call);
  }

  /** Counts and saves a call, which may have been passed to `addUnsaved` before. */
  add(call: Usage): void {
    const unsaved = this.#unsaved;
    const index = unsaved.indexOf(call);
    if (index >= 0) {
      unsaved[index] = unsaved.at(-1)!;
      unsaved.pop();
    }
    this.#journal.put(this.#key, addUsage(this.#journal.get(this.#key) ?? NO_USAGE, call));
    this.chain[1]?.add(call);
  }

  /** True for a budget error that would fail every other call under this tracker too. */
  isBudgetError(error: unknown): boolean {
    return (
      isSpanloomError(error) && error.code.startsWith('budget_') && this.chain.some(({ limiter }) => limiter?.isSpent)
    );
  }

  /**
   * Makes a call when every enclosing budget has room for it, or rejects if one is spent. Without the wait,
   * concurrent calls would all start under the limit and end far above it.
   */
  runWithinBudget<T extends { readonly usage: Usage }>(caller: Caller, call: () => Promise<T>): Promise<T> {
    if (!this.chain.some(({ limiter }) => limiter)) return call();
    const limiters = this.chain.flatMap(({ limiter }) => limiter ?? []);
    const run = (): Promise<T> => this.#runWithLimiters(limiters, caller, call);
    return this.chain.at(-1)!.gate?.(caller.scope, run) ?? run();
  }

  async #runWithLimiters<T extends { readonly usage: Usage }>(
    limiters: readonly BudgetLimiter[],
    { scope, span }: Caller,
    call: () => Promise<T>,
  ): Promise<T> {
    for (;;) {
      const error = limiters.map((limiter) => limiter.getSpentError()).find(Boolean);
      if (error) {
        for (const tracker of this.chain) tracker.hasRejectedCall = true;
        throw error;
      }
      const full = limiters.find((limiter) => !limiter.hasRoom);
      if (!full) break;
      await scope.race(full.waitForCallEnd());
    }
    for (const limiter of limiters) limiter.startCall();
    let result: T | undefined;
    try {
      return (result = await call());
    } finally {
      for (const limiter of limiters) limiter.endCall(result?.usage, span);
    }
  }
}

class BudgetLimiter {
  readonly #tracker: { readonly total: Usage };
  readonly #budget: Budget;
  #inFlightCount = 0;
  /** The largest call so far, which is the estimate for each call in flight. */
  #largestCall: { readonly tokens: number; readonly cost: number } | undefined;
  #callEnded: PromiseWithResolvers<void> | undefined;
  /** Why a call could not be counted towards the budget. */
  #uncountedReason: string | undefined;

  constructor(tracker: { readonly total: Usage }, budget: Budget) {
    this.#tracker = tracker;
    this.#budget = budget;
  }

  get isSpent(): boolean {
    const isUncounted = this.#isUncounted(this.#tracker.total) && this.#budget.onUnknown !== 'warn';
    return isUncounted || this.#findExceededLimit(0) !== undefined;
  }

  get hasRoom(): boolean {
    return (
      this.#inFlightCount === 0 || (this.#largestCall !== undefined && !this.#findExceededLimit(this.#inFlightCount))
    );
  }

  /** Returns the error with which the next call is rejected, if there is one. */
  getSpentError(): SpanloomError | undefined {
    const limit = this.#findExceededLimit(0);
    if (limit) return new SpanloomError('budget_exceeded', `The budget of ${limit}. Raise it to continue.`);
    if (this.#uncountedReason === undefined || this.#budget.onUnknown === 'warn') return undefined;
    const message = `A model call ${this.#uncountedReason}, so the budget cannot be enforced. Pass "prices" for each model, have the provider report usage, or set budget.onUnknown to 'warn'.`;
    return new SpanloomError('budget_unknown', message);
  }

  waitForCallEnd(): Promise<void> {
    return (this.#callEnded ??= Promise.withResolvers()).promise;
  }

  startCall(): void {
    this.#inFlightCount++;
  }

  endCall(usage: Usage | undefined, span: Span | undefined): void {
    this.#inFlightCount--;
    this.#callEnded?.resolve();
    this.#callEnded = undefined;
    if (!usage) return;
    const { tokens = 0, cost = 0 } = this.#largestCall ?? {};
    this.#largestCall = { tokens: Math.max(tokens, usage.totalTokens), cost: Math.max(cost, usage.cost ?? 0) };

    if (!this.#isUncounted(usage) || this.#uncountedReason) return;
    this.#uncountedReason = usage.partial ? 'did not report its tokens' : 'has no price';
    span?.event(SpanEvent.budgetUnpriced, { level: 'warn' });
    if (this.#budget.onUnknown !== 'warn') return;
    logWarning(`a model call ${this.#uncountedReason}, so it does not count towards the budget.`);
  }

  /** Describes the limit that the total reaches after `callCount` more calls of the largest size, if there is one. */
  #findExceededLimit(callCount: number): string | undefined {
    const { tokens = Infinity, cost = Infinity } = this.#budget;
    const { totalTokens, cost: spent = 0 } = this.#tracker.total;
    const call = this.#largestCall ?? { tokens: 0, cost: 0 };
    if (totalTokens + callCount * call.tokens >= tokens) return `${tokens} tokens is spent (${totalTokens} used)`;
    return spent + callCount * call.cost >= cost ? `$${cost} is spent ($${spent.toFixed(6)} used)` : undefined;
  }

  #isUncounted({ partial, costPartial }: Usage): boolean {
    return partial || (costPartial && this.#budget.cost !== undefined);
  }
}
