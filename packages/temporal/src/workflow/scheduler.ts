import type { ClientRequest, SerializedError, OrchestrationResult } from '@spanloom/workflow/scheduler';
import {
  allHandlersFinished,
  ApplicationFailure,
  CancellationScope,
  condition,
  continueAsNew,
} from '@temporalio/workflow';
import { defineQuery, defineSignal, defineUpdate, patched, setHandler } from '@temporalio/workflow';
import {
  MessageNames,
  REJECTION_FAILURE,
  createReport,
  type SegmentReport,
  type Resumption,
  type RunState,
} from '../contract.ts';
import { ABORTED, CANCELLED, createError, isResumable, findResumeError } from '../errors.ts';
import { measureBytes, measureStructure } from '../texts.ts';
import { ActivityCalls } from './activity-calls.ts';
import { BudgetLedger } from './budget-ledger.ts';
import { isHistoryFull, RunSegment } from './run-segment.ts';
import { shrinkState } from './payload-size.ts';

/** A worker whose clock is behind finds that the deadline has not passed, so it is asked again after this delay. */
const MIN_DEADLINE_WAIT_MS = 200;

/** How long a deadline waits for workers that can run it. */
const REJECTED_WAKE_DELAY_MS = 60_000;

/** Runs the segments of a run, and handles its clients' messages. */
export class Scheduler {
  readonly #state: RunState;
  readonly #calls: ActivityCalls;
  readonly #ledger: BudgetLedger;
  #isCancelled = false;
  #isClosing = false;

  constructor(state: RunState) {
    this.#state = state;
    this.#calls = new ActivityCalls(state);
    this.#ledger = new BudgetLedger(state);
    setHandler(defineQuery<SegmentReport>(MessageNames.inspect), () => ({
      ...createReport(state),
      isEnding: this.#isCancelled || this.#isOver,
    }));
    setHandler(defineUpdate<SegmentReport, [number | null]>(MessageNames.wait), (segment) =>
      this.#waitForSegment(segment ?? state.leg),
    );
    setHandler(
      defineUpdate<SegmentReport, [Resumption]>(MessageNames.resume),
      (resumption) => this.#resume(resumption),
      {
        validator: (resumption) => this.#validateResumption(resumption),
      },
    );
    setHandler(defineSignal(MessageNames.abort), () => {
      if (this.#isRunning) state.halt ??= ABORTED;
    });
  }

  get #isRunning(): boolean {
    return this.#state.leg > this.#state.endedLeg;
  }

  get #isOver(): boolean {
    return !this.#isRunning && this.#state.stop!.status !== 'paused';
  }

  cancel(): void {
    this.#isCancelled = true;
    if (this.#isRunning) this.#state.halt = CANCELLED;
  }

  /** Resolves when the run has stopped for any reason but a pause. */
  async run(): Promise<void> {
    const state = this.#state;
    for (;;) {
      if (this.#isRunning) {
        const result = await new RunSegment(state, this.#calls, this.#ledger).run();
        // The state is the argument of the next execution, or the detail of this one's failure.
        const shrinking = (!result || isResumable(result.stop!)) && shrinkState(state);
        if (shrinking) await shrinking;
        if (result) this.#endSegment(result);
      } else {
        await this.#waitWhilePaused();
      }
      if (this.#isCancelled && !this.#isRunning && isResumable(state.stop!)) this.#endAsCancelled();
      const isOver = this.#isOver;
      if (!isOver && !isHistoryFull()) continue;

      this.#isClosing = true;
      await condition(allHandlersFinished);
      if (isOver) return await this.#saveCancelledTurns();
      // A cancellation is not passed on to the next execution.
      if (!this.#isCancelled) await continueAsNew(state);
      this.#isClosing = false;
    }
  }

  /** A failed run's turns are read from its failure. A cancelled run has no such detail. */
  async #saveCancelledTurns(): Promise<void> {
    const { run, saved, stop } = this.#state;
    if (stop!.status !== 'cancelled' || run.sessionId === undefined || !patched('save-turns')) return;
    await this.#calls.call(undefined, ({ spanloomSaveTurns }) => spanloomSaveTurns(run, saved));
  }

  async #waitWhilePaused(): Promise<void> {
    const { stop, refusal } = this.#state;
    const isDone = (): boolean => this.#isRunning || this.#isCancelled || isHistoryFull();
    if (stop!.wakeAt === undefined) return await condition(isDone);
    const minWaitMs = refusal && this.#state.wasWoken ? REJECTED_WAKE_DELAY_MS : MIN_DEADLINE_WAIT_MS;
    await condition(isDone, Math.max(stop!.wakeAt - Date.now(), minWaitMs));
    if (!isDone()) this.#startSegment({}, true);
  }

  #startSegment(opening: ClientRequest, wasWoken: boolean): number {
    Object.assign(this.#state, { opening, wasWoken });
    this.#ledger.reset();
    return ++this.#state.leg;
  }

  #endSegment({ stop, refusal, isRefused }: OrchestrationResult): void {
    const state = this.#state;
    const isUnchanged = isRefused && state.stop !== undefined;
    if (!isUnchanged) state.stop = stop;
    state.refusal = isUnchanged ? stop!.error : refusal;
    state.endedLeg = state.leg;
    state.halt = state.lone = state.opening = state.saved.refusal = undefined;
  }

  #endAsCancelled(): void {
    this.#state.stop = { status: 'cancelled', error: CANCELLED };
    this.#state.refusal = undefined;
  }

  #validateResumption({ workflow, opening }: Resumption): void {
    const state = this.#state;
    const { runId, maxPayload } = state.run;
    let refusal: SerializedError | undefined = findResumeError(runId, workflow, createReport(state));
    if (!refusal && (this.#isCancelled || state.stop!.status !== 'paused')) {
      refusal = createError('conflict', `Run ${runId} is ending. See inspect(runId).`);
    }
    if (!refusal && measureStructure(state) + measureBytes(opening) > maxPayload) {
      const message = `With these answers, run ${runId} of "${workflow}" would take more than the ${maxPayload} bytes of a payload. Keep large values in your own storage and pass their ids.`;
      refusal = createError('payload_too_large', message);
    }
    if (refusal) throw ApplicationFailure.nonRetryable('The run cannot be resumed.', REJECTION_FAILURE, refusal);
  }

  #resume(resumption: Resumption): Promise<SegmentReport> {
    // Two updates can pass the validator before either is handled.
    this.#validateResumption(resumption);
    return this.#waitForSegment(this.#startSegment(resumption.opening, false));
  }

  async #waitForSegment(segment: number): Promise<SegmentReport> {
    const isOver = (): boolean => createReport(this.#state, segment).stop !== undefined || this.#isClosing;
    await CancellationScope.nonCancellable(() => condition(isOver));
    return createReport(this.#state, segment);
  }
}
