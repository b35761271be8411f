import type { Answers } from '../common/options.ts';
import { HANDLER_KEY, type RequestEntry } from '../recording/entries.ts';
import { getLocation, LocatingInterceptor, runInsideCall } from '../recording/locating-interceptor.ts';
import { getPosition, listEnclosingPositions, numberVisit } from '../recording/position.ts';
import { applyRecordedWrites } from '../recording/recorded-writes.ts';
import type { Attempt } from '../runtime/execution.ts';
import type { ExternalCall } from '../runtime/interceptor.ts';
import type { SessionRequest, SessionTurn } from '../runtime/persistence.ts';
import { requestAnswer } from '../runtime/request-answer.ts';
import type { StoredRequest } from '../runtime/request-records.ts';
import type { RequestRegistry } from '../runtime/request-registry.ts';
import { createDifference, isSameOperation, type Difference, type Operation } from './divergence.ts';
import { ContentIndex, PositionIndex, type OperationIndex } from './operation-index.ts';
import { getCallId, hasOutcome, isSettledCall } from './recorded-run.ts';
import type { RecordedCall, RecordedOperation, RecordedRun } from './recorded-run.ts';
import { ReplayedSessions } from './replayed-sessions.ts';
import { TurnQueue } from './turn-queue.ts';

export type LiveMode = 'model' | 'after-divergence' | undefined;

/** A call that has no recorded result. It waits until the run is idle, because an abort or a failure may still end it. */
interface UnansweredCall {
  readonly actual: Operation;
  /** The recorded run made the call, and was stopped during it. */
  readonly wasInterrupted: boolean;
  readonly release: () => void;
}

/** Answers the calls and requests of a run from a recording, and notes the first difference. */
export class Replayer extends LocatingInterceptor {
  difference: Difference | undefined;
  /** Aborted when the run must not continue. */
  readonly controller: AbortController = new AbortController();
  readonly #recorded: RecordedRun;
  readonly #live: LiveMode;
  readonly #index: OperationIndex;
  /** The ids of this run's requests, by their recorded ids. */
  readonly #requestIds = new Map<string, string>();
  /** By id. One is a difference only if the run pauses for it, because a failure may have cancelled the recorded one. */
  readonly #unrecordedRequests = new Map<string, Operation>();
  readonly #turns: TurnQueue;
  readonly #sessions: ReplayedSessions;
  readonly #unanswered = new Set<UnansweredCall>();
  /** The attempts in progress, with the number of their calls that wait for the replay. */
  readonly #attempts = new Map<Attempt, { readonly position: string; waitCount: number }>();
  #expiringIds: string[] = [];

  constructor(recorded: RecordedRun, live: LiveMode) {
    super();
    const { operations, childOrders, codec } = recorded;
    this.#recorded = recorded;
    this.#live = live;
    this.#sessions = new ReplayedSessions(recorded);
    this.#index = live === 'model' ? new ContentIndex(operations, codec) : new PositionIndex(operations);
    const orders = [...operations.filter(isSettledCall).map(({ order }) => order), ...[...childOrders.values()].flat()];
    this.#turns = new TurnQueue(orders, { isBlocked: () => this.#isBlocked(), onIdle: () => this.#onIdle() });
    if (live === 'model') this.#turns.relax();
  }

  get isReplaying(): boolean {
    return !this.difference;
  }

  async intercept<T>(attempt: Attempt, call: ExternalCall, execute: () => Promise<T>): Promise<T> {
    const location = getLocation(attempt);
    if (call.isTransparent || location.isIgnored) return await execute();
    const isLive = call.kind === 'model' && this.#live === 'model';
    const actual = { type: call.kind, key: call.key, input: call.getInput?.(), ...location };
    const recorded = isLive || this.difference ? undefined : await this.#waitForMatch(attempt, actual);
    if (this.difference && this.#live !== 'after-divergence') this.controller.abort();
    this.controller.signal.throwIfAborted();
    return await runInsideCall(attempt, recorded ? () => replayCall(attempt, recorded) as Promise<T> : execute);
  }

  onAttemptStart(attempt: Attempt): void {
    numberVisit(attempt.execution);
    this.#attempts.set(attempt, { position: getPosition(attempt.journal), waitCount: 0 });
  }

  /** A child is today's code, so one that was not recorded is no difference in itself. */
  onChildEnd(caller: Attempt, key: string): Promise<void> | undefined {
    if (this.difference || this.#live === 'model' || caller.scope.aborted) return undefined;
    const orders = this.#recorded.childOrders.get(getCallId({ type: 'child', key, ...getLocation(caller) }));
    // The recorded run may have cancelled this handler before it failed, so the recorded turns come first.
    const order = orders?.shift() ?? (key === HANDLER_KEY ? Infinity : undefined);
    return order === undefined ? undefined : this.#waitInAttempt(caller, this.#turns.waitForTurn(order));
  }

  /** An execution that has finished cannot reach its remaining operations. */
  onAttemptEnd(attempt: Attempt): void {
    const { position } = this.#attempts.get(attempt)!;
    this.#attempts.delete(attempt);
    if (this.difference || !attempt.hasReturned || attempt.waitingFor || attempt.scope.aborted) return;
    const [missing] = this.#index.listUnreached(position);
    if (missing) this.#setDifference(createDifference(missing, undefined));
  }

  observeRequest(attempt: Attempt): (request: StoredRequest) => void {
    const location = getLocation(attempt);
    return ({ id, key, payload }) => {
      if (this.difference || location.isIgnored) return;
      const actual = { type: 'request', key, payload, ...location } as const;
      const expected = this.#index.takeMatch(actual) as RequestEntry | undefined;
      if (!expected) this.#unrecordedRequests.set(id, actual);
      else if (isSameOperation(expected, actual, this.#recorded.codec)) this.#requestIds.set(expected.id, id);
      else this.#stopAtOperation(expected, actual);
    };
  }

  onResume(_answers: Answers, requests: RequestRegistry): void {
    for (const id of this.#expiringIds.splice(0)) requests.settle(id, { expired: true });
  }

  openSession(request: SessionRequest): Promise<SessionTurn> {
    const attempt = this.#attempts.keys().find(({ journal }) => journal === request.journal);
    const opening = this.#sessions.openTurn(request);
    return attempt ? this.#waitInAttempt(attempt, opening) : opening;
  }

  /** Returns the next recorded answers to any of the open requests, or `undefined` if the replay ends at this pause. */
  takeAnswers(openIds: ReadonlySet<string>): Answers | undefined {
    const [, unrecorded] = this.#unrecordedRequests.entries().find(([id]) => openIds.has(id)) ?? [];
    if (unrecorded) {
      this.#stopAtUnrecorded(unrecorded);
      return undefined;
    }
    const toOpenId = (recordedId: string): string[] => {
      const id = this.#requestIds.get(recordedId);
      return id !== undefined && openIds.has(id) ? [id] : [];
    };
    for (const { answers, expiredIds } of this.#recorded.batches) {
      const entries = [...answers].flatMap(([recordedId, answer]) =>
        toOpenId(recordedId).map((id) => (answers.delete(recordedId), [id, answer] as const)),
      );
      this.#expiringIds = [...expiredIds].flatMap(toOpenId);
      if (entries.length + this.#expiringIds.length > 0) return Object.fromEntries(entries);
    }
    return undefined;
  }

  /** Returns the difference for the first recorded operation that has not occurred. */
  findMissingOperation(): Difference | undefined {
    const [missing] = this.#index.listUnreached();
    return missing && createDifference(missing, undefined);
  }

  [Symbol.dispose](): void {
    this.#turns.stop();
  }

  /** Resolves with the recorded call when it is its turn to end, or with `undefined` after a difference. */
  async #waitForMatch(attempt: Attempt, actual: Operation): Promise<RecordedCall | undefined> {
    const expected = this.#index.takeMatch(actual) as RecordedCall | undefined;
    if (!expected || hasOutcome(expected, 'isInterrupted')) {
      const { promise, resolve: release } = Promise.withResolvers<void>();
      const call = { actual, wasInterrupted: expected !== undefined, release };
      this.#unanswered.add(call);
      this.#turns.watch();
      await this.#waitInAttempt(attempt, attempt.scope.race(promise)).finally(() => this.#unanswered.delete(call));
      return undefined;
    }
    if (isSettledCall(expected)) await this.#waitInAttempt(attempt, this.#turns.waitForTurn(expected.order));
    if (!this.difference && !isSameOperation(expected, actual, this.#recorded.codec))
      this.#stopAtOperation(expected, actual);
    return this.difference ? undefined : expected;
  }

  async #waitInAttempt<T>(attempt: Attempt, wait: Promise<T>): Promise<T> {
    const progress = this.#attempts.get(attempt) ?? { waitCount: 0 };
    progress.waitCount++;
    return await wait.finally(() => progress.waitCount--);
  }

  /** True if every attempt waits for the replay, or for an attempt inside it. */
  #isBlocked(): boolean {
    const attempts = [...this.#attempts.values()];
    const enclosing = new Set(attempts.flatMap(({ position }) => listEnclosingPositions(position).slice(0, -1)));
    return attempts.every(({ position, waitCount }) => waitCount > 0 || enclosing.has(position));
  }

  #onIdle(): void {
    const calls = [...this.#unanswered];
    const { actual } = calls.find(({ wasInterrupted }) => !wasInterrupted) ?? calls[0] ?? {};
    if (actual) this.#stopAtUnrecorded(actual);
  }

  #stopAtUnrecorded(actual: Operation): void {
    const { status } = this.#recorded.stop ?? {};
    const isIncomplete = status === undefined || status === 'aborted';
    // The replay has reached the point at which the recorded run was aborted or exported.
    if (isIncomplete && this.#live === undefined && !this.findMissingOperation()) this.controller.abort();
    else this.#stopAtOperation(undefined, actual);
  }

  /** An operation that the handler has passed without reaching it is an earlier difference, or the one that it replaced. */
  #stopAtOperation(expected: RecordedOperation | undefined, actual: Operation): void {
    const { operations } = this.#recorded;
    const passed = this.#index.listUnreached(actual.position).find(({ position }) => position === actual.position);
    const isEarlier = passed && expected && operations.indexOf(passed) < operations.indexOf(expected);
    if (this.#live !== 'after-divergence') this.controller.abort();
    if (isEarlier) this.#setDifference(createDifference(passed, undefined));
    else this.#setDifference(createDifference(expected ?? (passed?.type === actual.type ? passed : undefined), actual));
  }

  #setDifference(difference: Difference): void {
    this.difference = difference;
    for (const { release } of this.#unanswered) release();
    this.#turns.relax();
  }
}

/** Ends a call as it ended in the recorded run. */
async function replayCall(attempt: Attempt, { outcome, usage = [] }: RecordedCall): Promise<unknown> {
  for (const each of usage) attempt.usage.add(each);
  if ('writes' in outcome && outcome.writes) applyRecordedWrites(attempt, outcome.writes);
  if ('value' in outcome) return attempt.run.copyValue(outcome.value);
  if ('error' in outcome) throw outcome.error;
  if ('requests' in outcome)
    await Promise.all(outcome.requests.map(({ key, payload }) => requestAnswer(attempt, key, payload)));
  if ('timeout' in outcome) attempt.scope.getAncestor(outcome.scopeDepth).abort(outcome.timeout, 0);
  throw attempt.scope.reason;
}
