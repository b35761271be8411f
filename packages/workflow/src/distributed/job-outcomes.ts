import type { Codec } from '../journal/codec.ts';
import type { Task } from '../routing/scheduler-state.ts';
import { Attempt, type Execution, type ExecutionResult } from '../runtime/execution.ts';
import type { UsageTracker } from '../runtime/usage-tracker.ts';
import { createTaskWrite } from '../state/state-buffer.ts';
import type { StateWrite } from '../state/state-write.ts';
import { deleteAcceptedCounts } from '../state/write-log.ts';
import { decodeState } from './job-state.ts';
import type { FinishedBatch, JobOutcome } from './protocol.ts';
import { deserializeError } from './serialized-error.ts';

interface BatchState {
  readonly values: ReadonlyMap<string, unknown>;
  readonly touched: Map<string, unknown>;
}

/** The outcomes of finished jobs. Each is applied to its execution as if the handler had run in this process. */
export class JobOutcomes {
  readonly #codec: Codec;
  readonly #byKey = new Map<string, readonly [JobOutcome, BatchState]>();
  #isUsageAdded = false;

  constructor(codec: Codec, batches: readonly FinishedBatch[]) {
    this.#codec = codec;
    for (const { paths, outcomes, values, touched } of batches) {
      const state = { values: decodeState(codec, values), touched: decodeState(codec, touched) };
      for (const outcome of outcomes)
        this.#byKey.set(JSON.stringify([...paths[outcome.lane]!, outcome.name]), [outcome, state]);
    }
  }

  /** Adds the jobs' usage to the run's total. Later calls have no effect. */
  addUsageTo(tracker: UsageTracker): void {
    if (this.#isUsageAdded) return;
    this.#isUsageAdded = true;
    for (const [{ usage }] of this.#byKey.values()) if (usage) tracker.add(usage);
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** Returns `undefined` if the handler has yet to run. */
  applyOutcome(key: string, execution: Execution): ExecutionResult | undefined {
    const found = this.#byKey.get(key);
    if (!found) return undefined;
    this.#byKey.delete(key);
    const [outcome, { values, touched }] = found;
    const { graphRun, task } = execution;
    const createWrite = (name: string, value: unknown): StateWrite => createTaskWrite(task, name, false, () => value);

    for (const [name, value] of touched) {
      graphRun.state.set(name, value);
      graphRun.saveInitialValue(name);
    }
    touched.clear();
    if (outcome.outcome === 'completed') return this.#complete(execution, outcome, values);

    // Its recorded children will not run again, so their updates count.
    const updates = [...(outcome.set ?? []), ...(outcome.updated ?? [])].map((name) =>
      createWrite(name, values.get(name)),
    );
    graphRun.writes.accept(updates);
    graphRun.writes.settle(updates);
    if (outcome.outcome === 'paused') return { outcome: 'paused', waitingFor: outcome.waitingFor! };
    return outcome.error && { outcome: 'failed', error: deserializeError(this.#codec, outcome.error) };
  }

  /** Each write yields the key's final value, so their order does not matter here, and conflicts are still detected. */
  #complete(execution: Execution, outcome: JobOutcome, values: BatchState['values']): ExecutionResult {
    const { sends = [], silence } = this.#codec.decode(outcome.sends!) as Pick<Task, 'sends' | 'silence'>;
    const messages = sends.map(({ message }) => message);
    deleteAcceptedCounts(execution.journal);
    const attempt = new Attempt(execution, undefined);
    for (const key of outcome.set ?? []) attempt.state.set(key, values.get(key));
    for (const key of outcome.updated ?? []) attempt.state.update(key, () => values.get(key));
    execution.complete(messages, attempt);
    attempt.scope.close();
    if (!execution.parent) Object.assign(execution.task, { sends, silence });
    return { outcome: 'completed', messages };
  }
}
