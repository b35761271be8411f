import { defineRecordKey } from '../journal/record-key.ts';
import { executeLocally } from '../runtime/execute.ts';
import type { Driver, Execution, ExecutionResult } from '../runtime/execution.ts';
import { getJobKey, type Activity } from './activity.ts';
import { JobOutcomes } from './job-outcomes.ts';
import type { OrchestrationCheckpoint, OrchestrationInput } from './protocol.ts';

/** In the node of a task that paused while others of its step are pending, so that later orchestrations skip it. */
const WAITING_FOR = defineRecordKey<readonly string[]>('waiting');

/** Runs containers in this process, applies the outcomes of finished jobs, and suspends every other execution. */
export class OrchestrationDriver implements Driver {
  /** The suspended executions, which become jobs. */
  readonly pending: Execution[] = [];
  readonly prepareSuspension: () => Promise<void>;
  /** The inline job, while it runs. */
  running: Execution | undefined;
  lastEnded: Execution | undefined;
  readonly #activity: Activity<OrchestrationCheckpoint>;
  readonly #input: OrchestrationInput;
  readonly #outcomes: JobOutcomes;
  readonly #onInlineStart: () => void;

  constructor(
    activity: Activity<OrchestrationCheckpoint>,
    input: OrchestrationInput,
    hooks: { onInlineStart: () => void; prepareSuspension: () => Promise<void> },
  ) {
    this.#activity = activity;
    this.#input = input;
    this.#outcomes = new JobOutcomes(activity.codec, input.finished);
    this.#onInlineStart = hooks.onInlineStart;
    this.prepareSuspension = hooks.prepareSuspension;
  }

  async execute(execution: Execution): Promise<ExecutionResult> {
    const { journal, parent, run, context } = execution;
    const key = getJobKey(execution);
    this.#outcomes.addUsageTo(context.usage);
    const waitingFor = journal.get(WAITING_FOR);
    if (waitingFor?.every(run.requests.isOpen) && !this.#outcomes.has(key)) return { outcome: 'paused', waitingFor };
    journal.delete(WAITING_FOR);
    const result = await this.#dispatch(execution, key);
    if (result.outcome === 'paused' && !parent) journal.put(WAITING_FOR, result.waitingFor);
    return result;
  }

  #dispatch(execution: Execution, key: string): ExecutionResult | Promise<ExecutionResult> {
    if (!execution.parent && execution.definition.isContainer) {
      return this.#activity.spans.runWithLabel(key, () => executeLocally(execution));
    }
    if (key === this.#input.lone?.key) return this.#runInline(execution);

    const result = this.#outcomes.applyOutcome(key, execution);
    // When a client resumes the run, the jobs that had failed run again.
    const isRetried = result?.outcome === 'failed' && !execution.group?.collects && this.#input.opening;
    if (!result || isRetried) {
      this.pending.push(execution);
      return { outcome: 'suspended' };
    }
    this.lastEnded = execution;
    return result;
  }

  async #runInline(execution: Execution): Promise<ExecutionResult> {
    const activity = this.#activity;
    this.running = execution;
    this.#onInlineStart();
    const result = await activity.runAttempt(execution, activity.lease.checkpoint?.attempt);
    // The result must not be acted on if another worker has taken over the activity.
    await activity.syncWithScheduler().catch((error: unknown) => execution.run.halt(error));
    this.running = undefined;
    this.lastEnded = execution;
    return result;
  }
}
