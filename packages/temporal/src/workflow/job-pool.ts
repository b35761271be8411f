import type {
  JobBatch,
  FinishedBatch,
  JobInput,
  JobResult,
  Spending,
  StepSnapshot,
} from '@spanloom/workflow/scheduler';
import { getMessageLimit, MAX_RUNNING_JOBS, type JobRequest, type OpenBatch, type RunState } from '../contract.ts';
import { measureBytes } from '../texts.ts';
import type { ActivityCalls } from './activity-calls.ts';
import { addSpending, toSpending, type BudgetLedger } from './budget-ledger.ts';
import { mergeResult, mergeState, findOverlap, rebase } from './merge-results.ts';
import { createPayloadError, measureSentState, shrinkState } from './payload-size.ts';

/** One workflow task's commands must fit in a request of 4 MB, together with an orchestration of up to 2 MB. */
const MAX_IN_FLIGHT_BYTES = 1_500_000;

const NOT_RUN: JobResult = { outcome: 'cancelled' };

/** The part of a batch's state that need not survive a continue-as-new. */
interface BatchProgress {
  /** For each job group: the indexes of the jobs yet to start, in reverse order, and the number running. */
  readonly groups: { readonly waiting: number[]; running: number }[];
  isMerging: boolean;
}

/** Runs the jobs of the run's batches as activities, and merges their results in order. */
export class JobPool {
  /** A job has failed, which fails the run. */
  hasFailed = false;
  /** No further job is to start. */
  isClosed = false;
  readonly #state: RunState;
  readonly #calls: ActivityCalls;
  readonly #ledger: BudgetLedger;
  readonly #isHistoryFull: () => boolean;
  readonly #progress = new Map<OpenBatch, BatchProgress>();
  readonly #lostWorkers = new Set<string>();
  #runningCount = 0;
  #inFlightBytes = 0;
  /** An upper bound, which is measured again only when it nears the limit. */
  #stateBytes = Infinity;

  constructor(state: RunState, calls: ActivityCalls, ledger: BudgetLedger, isHistoryFull: () => boolean) {
    this.#state = state;
    this.#calls = calls;
    this.#ledger = ledger;
    this.#isHistoryFull = isHistoryFull;
    // Format 1 did not store it.
    state.spent ??= sumSpending(state.batches);
    for (const batch of state.batches) this.#trackBatch(batch);
  }

  get isIdle(): boolean {
    return this.#runningCount === 0;
  }

  get hasFinishedBatch(): boolean {
    return this.#state.batches.some(isFinished);
  }

  addBatches(batches: readonly JobBatch[]): void {
    this.#stateBytes = Infinity;
    if (this.#state.batches.length === 0) this.#state.spent = toSpending(batches[0]?.setting.usage);
    for (const batch of batches) {
      const open = {
        ...batch,
        jobs: [...batch.jobs],
        results: batch.jobs.map(() => null),
        outcomes: [],
        values: [],
        touched: [],
      };
      this.#state.batches.push(open);
      this.#trackBatch(open);
    }
  }

  /** Moves the finished batches to the input of the next orchestration. */
  collectFinished(): void {
    const state = this.#state;
    for (const batch of state.batches.filter(isFinished)) {
      state.finished.push(toFinishedBatch(batch));
      this.#progress.delete(batch);
    }
    state.batches = state.batches.filter((batch) => !isFinished(batch));
  }

  /** Starts as many jobs as the limits allow. */
  startJobs(): void {
    if (this.#isHistoryFull() && !this.isClosed && !this.hasFailed) return;
    for (const [batch, { groups }] of this.#progress) {
      for (const [groupIndex, group] of groups.entries()) {
        const { items } = batch.lanes[groupIndex]!;
        if (this.isClosed || this.hasFailed)
          for (const index of group.waiting.splice(0)) batch.results[index] = NOT_RUN;
        while (group.waiting.length > 0 && group.running < (items?.concurrency ?? Infinity) && this.#hasRoom()) {
          group.running++;
          this.#runInBackground(this.#runJob(batch, group.waiting.pop()!), () => group.running--);
        }
      }
      this.#mergeReadyResults(batch);
    }
  }

  #hasRoom(): boolean {
    return this.#runningCount < MAX_RUNNING_JOBS && this.#inFlightBytes < MAX_IN_FLIGHT_BYTES;
  }

  #trackBatch(batch: OpenBatch): void {
    const groups = batch.lanes.map(() => ({ waiting: [] as number[], running: 0 }));
    for (let index = batch.jobs.length - 1; index >= batch.outcomes.length; index--) {
      if (!batch.results[index]) groups[batch.jobs[index]!.lane]!.waiting.push(index);
    }
    this.#progress.set(batch, { groups, isMerging: false });
  }

  #runInBackground(work: Promise<void>, after: () => void): void {
    this.#runningCount++;
    void work.then(() => {
      this.#runningCount--;
      after();
      this.startJobs();
    });
  }

  async #runJob(batch: OpenBatch, index: number, redoInput?: Pick<JobInput, 'redo' | 'setting'>): Promise<void> {
    const job = batch.jobs[index]!;
    const lane = batch.lanes[job.lane]!;
    const setting = this.#applyUsage(redoInput?.setting ?? batch.setting);
    const input: JobInput = { run: this.#state.run, setting, lane, job, isFirst: index === 0, redo: redoInput?.redo };
    const budgetAccount = setting.budget && this.#ledger.openAccount(setting.budget);
    const request: JobRequest = { ...input, concurrency: this.#runningCount + 1, budgetAccount };
    const bytes = measureBytes(input);
    this.#inFlightBytes += bytes;
    const response = await this.#calls.call<JobResult, JobResult>(lane, ({ spanloomJob }) => spanloomJob(request));
    this.#inFlightBytes -= bytes;

    let result = 'result' in response ? response.result : { ...response.checkpoint, ...NOT_RUN };
    if ('error' in response && response.error) result = { ...result, outcome: 'failed', error: response.error };
    if (budgetAccount !== undefined) this.#ledger.closeAccount(budgetAccount, result.usage);
    this.#storeResult(batch, index, result);
  }

  #storeResult(batch: OpenBatch, index: number, result: JobResult): void {
    const state = this.#state;
    const { items, place } = batch.lanes[batch.jobs[index]!.lane]!;
    batch.results[index] = result;
    this.#stateBytes += measureBytes(result);
    if (this.#stateBytes > state.run.maxPayload) this.#stateBytes = measureSentState(state);
    if (this.#stateBytes > state.run.maxPayload) {
      // It halts the run, since a failure of the job might be collected.
      batch.results[index] = { ...NOT_RUN, usage: result.usage };
      state.halt ??= createPayloadError(state, place, this.#stateBytes);
    }
    if (result.outcome === 'failed' && !items?.collects) this.hasFailed = true;
  }

  #mergeReadyResults(batch: OpenBatch): void {
    const progress = this.#progress.get(batch)!;
    while (!progress.isMerging) {
      const result = batch.results[batch.outcomes.length];
      if (!result) return;
      if (findOverlap(batch, result).length === 0) mergeResult(this.#state, batch, result);
      else {
        progress.isMerging = true;
        this.#runInBackground(this.#rebaseAndMerge(batch, result), () => (progress.isMerging = false));
      }
    }
  }

  /** For a job that updated a key which an earlier one wrote. If its updates are lost, it runs again on the new values. */
  async #rebaseAndMerge(batch: OpenBatch, result: JobResult): Promise<void> {
    const index = batch.outcomes.length;
    const shrinking = measureBytes(batch.values) > getMessageLimit(this.#state.run) && shrinkState(this.#state);
    if (shrinking) await shrinking;
    const rebased = await rebase(this.#state, result, findOverlap(batch, result), this.#lostWorkers);
    if (rebased) this.#storeResult(batch, index, rebased);
    else if (result.outcome === 'cancelled' || result.outcome === 'failed' || this.isClosed) {
      this.#storeResult(batch, index, dropUpdates(result));
    } else {
      const setting = { ...batch.setting, settled: mergeState(batch.setting.settled, batch.values) };
      await this.#runJob(batch, index, { setting, redo: result.changes ?? {} });
      batch.results[index] = {
        ...batch.results[index]!,
        usage: result.usage,
        hasStartedEffect: result.hasStartedEffect,
      };
    }
    mergeResult(this.#state, batch, batch.results[index]!);
  }

  /** Adds the usage of the other jobs, so that a job can tell that the budget is spent. */
  #applyUsage(setting: StepSnapshot): StepSnapshot {
    if (!setting.budget) return setting;
    const { tokens, cost } = this.#ledger.getSpent();
    return { ...setting, usage: { ...setting.usage, totalTokens: tokens, cost } };
  }
}

function sumSpending(batches: readonly OpenBatch[]): Spending {
  const results = batches.flatMap(({ outcomes, results }) => [...outcomes, ...results]);
  return [batches.at(-1)?.setting, ...results].map((each) => toSpending(each?.usage)).reduce(addSpending);
}

/** The job's records say that its updates were applied, so they are dropped too, and a resume runs it from the start. */
function dropUpdates({ outcome, error, usage, hasStartedEffect, spans }: JobResult): JobResult {
  return { outcome: outcome === 'failed' ? outcome : 'cancelled', error, usage, hasStartedEffect, spans };
}

function isFinished({ jobs, outcomes }: OpenBatch): boolean {
  return outcomes.length === jobs.length;
}

function toFinishedBatch({ lanes, outcomes, values, touched }: OpenBatch): FinishedBatch {
  const written = new Set(values.map(([key]) => key));
  return {
    paths: lanes.map(({ path }) => path),
    outcomes: outcomes.filter((job) => job.outcome !== 'cancelled' || job.usage || job.updated || job.hasStartedEffect),
    values,
    touched: touched.filter(([key]) => !written.has(key)),
  };
}
