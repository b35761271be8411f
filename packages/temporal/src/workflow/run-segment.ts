import type {
  SerializedError,
  OrchestrationCheckpoint,
  OrchestrationInput,
  OrchestrationResult,
} from '@spanloom/workflow/scheduler';
import { condition, workflowInfo } from '@temporalio/workflow';
import type { RunState } from '../contract.ts';
import { measureBytes, measureStructure } from '../texts.ts';
import { ActivityCalls, toRunError } from './activity-calls.ts';
import type { BudgetLedger } from './budget-ledger.ts';
import { applyChanges } from './merge-results.ts';
import { JobPool } from './job-pool.ts';
import { createPayloadError, shrinkState } from './payload-size.ts';

/** In one process, all tasks of a step have started by the time that one fails. Here they get this long to start. */
const SIBLING_START_TIMEOUT_MS = 1000;

export const isHistoryFull = (): boolean => workflowInfo().continueAsNewSuggested;

/** Runs orchestrations and jobs until the run stops. */
export class RunSegment {
  readonly #state: RunState;
  readonly #calls: ActivityCalls;
  readonly #pool: JobPool;

  constructor(state: RunState, calls: ActivityCalls, ledger: BudgetLedger) {
    this.#state = state;
    this.#calls = calls;
    this.#pool = new JobPool(state, calls, ledger, isHistoryFull);
  }

  /** Resolves with the last orchestration's result, or with `undefined` if the run has to continue as new first. No activity is left running. */
  async run(): Promise<OrchestrationResult | undefined> {
    const state = this.#state;
    const pool = this.#pool;
    const mustStop = (): boolean => pool.hasFailed || state.halt !== undefined;
    for (;;) {
      pool.startJobs();
      await condition(
        () => mustStop() || (isHistoryFull() ? pool.isIdle : pool.hasFinishedBatch || state.batches.length === 0),
      );
      if (mustStop()) {
        await this.#stopJobs();
        // If the next orchestration does not stop the run after all, the cancelled jobs are scheduled again.
        pool.hasFailed = pool.isClosed = false;
      } else if (isHistoryFull()) return undefined;

      const result = await this.#orchestrate();
      if (!result?.stop) continue;
      await this.#stopJobs();
      pool.collectFinished();
      return result;
    }
  }

  async #stopJobs(): Promise<void> {
    const pool = this.#pool;
    if (this.#state.batches.length === 0) return;
    if (!this.#state.halt) await condition(() => pool.isIdle, SIBLING_START_TIMEOUT_MS);
    pool.isClosed = true;
    pool.startJobs();
    await this.#calls.cancel();
    await condition(() => pool.isIdle);
  }

  /** Resolves with `undefined` if the activity was cancelled or failed. The next orchestration then stops the run. */
  async #orchestrate(): Promise<OrchestrationResult | undefined> {
    const state = this.#state;
    this.#pool.collectFinished();
    const shrinking = shrinkState(state);
    if (shrinking) await shrinking;
    this.#checkSize();
    const { run, saved, opening, halt, finished, batches, isAgent } = state;
    const lone = halt ? undefined : state.lone;
    const busy = { paths: batches.map(({ setting }) => setting.path), bytes: measureStructure(batches) };
    const input: OrchestrationInput = { run, saved, opening, lone, finished, busy, halt };
    const policy = halt ? undefined : (lone ?? (isAgent ? { place: [run.workflow], attempts: 1 } : undefined));

    // Jobs that end during the orchestration add to these, which the orchestration does not see.
    const sent = { spans: Object.keys(saved.spans), refusal: saved.refusal };
    let isDone = false;
    const call = this.#calls.call<OrchestrationResult, OrchestrationCheckpoint>(policy, ({ spanloomTurn }) =>
      spanloomTurn(input),
    );
    void call.then(() => (isDone = true));
    await condition(() => isDone || (policy !== undefined && state.halt !== undefined));
    if (!isDone) await this.#calls.cancel();
    const response = await call;

    if (!('result' in response)) {
      if (response.checkpoint) this.#applyCheckpoint(response.checkpoint, sent.spans);
      if (response.checkpoint?.row) state.opening = undefined;
      return this.#handleFailure(
        halt,
        response.error && toRunError(state, policy?.place ?? [run.workflow], response.error),
      );
    }
    const { result } = response;
    state.opening = undefined;
    if (result.isRefused && opening) return result;
    state.stop = undefined;
    this.#applyCheckpoint(result, sent.spans);
    if (saved.refusal === sent.refusal) saved.refusal = result.refusal;
    state.finished = [];
    state.lone = result.lone;
    this.#pool.addBatches(result.batches ?? []);
    return result;
  }

  /** Each orchestration and each job checks what it adds, but not what the others add concurrently. */
  #checkSize(): void {
    const state = this.#state;
    const bytes = state.finished.length > 0 ? measureBytes([state.saved, state.finished]) : 0;
    if (bytes <= state.run.maxPayload) return;
    state.finished = [];
    state.halt ??= createPayloadError(state, [state.run.workflow], bytes);
  }

  #applyCheckpoint({ row, changes, spans }: OrchestrationCheckpoint, sentSpanKeys: readonly string[]): void {
    const { saved } = this.#state;
    saved.row = row;
    applyChanges(saved, changes);
    if (!spans) return;
    for (const key of sentSpanKeys) delete saved.spans[key];
    Object.assign(saved.spans, spans);
  }

  /** If the orchestration that should stop the run also fails, the run stops without it. */
  #handleFailure(
    halt: SerializedError | undefined,
    error: SerializedError | undefined,
  ): OrchestrationResult | undefined {
    this.#state.halt ??= error;
    return halt && { changes: {}, stop: { status: halt.kind === 'run' ? 'failed' : 'aborted', error: halt } };
  }
}
