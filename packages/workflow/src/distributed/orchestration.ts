import { guard, isSpanloomError } from '@spanloom/sink';
import { onAbort } from '@spanloom/sink/util';
import { isSessionRejection, unwrapRunError, wrapInRunError } from '../common/errors.ts';
import type { Answers, RunSettings } from '../common/options.ts';
import { toIdPath } from '../common/path.ts';
import { isFinalStatus } from '../common/result.ts';
import { loadCodec } from '../journal/codec.ts';
import type { RecordChanges } from '../journal/write-buffer.ts';
import type { Row } from '../persistence/backend.ts';
import { createResumeRequest, createRunWriter, mergeSettings } from '../persistence/run-data.ts';
import type { RunLease, RunWriter } from '../persistence/run-writer.ts';
import { createRunRow, readSummary } from '../persistence/summary.ts';
import { executeRun, type RunReport, type RunRequest } from '../runtime/run-lifecycle.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { Activity, createStopError, getJobKey, HANDOVER } from './activity.ts';
import { createBatches, getJobPolicy } from './job-batches.ts';
import { subscribeToLateResults } from './late-handover.ts';
import { OrchestrationDriver } from './orchestration-driver.ts';
import { checkStructureSize, measureStructure } from './payload-size.ts';
import type {
  JobSettings,
  OrchestrationCheckpoint,
  OrchestrationInput,
  OrchestrationResult,
  RetryRequest,
} from './protocol.ts';
import { encodeStop } from './run-stop.ts';
import { deserializeError, serializeError } from './serialized-error.ts';
import { SpanRelay } from './span-relay.ts';
import type { ActivityLease, WorkerContext } from './worker-context.ts';

/** The stored key of a record that a run in a session has until its first effect or its first resume. */
const PRISTINE_KEY = JSON.stringify(['pristine']);

/**
 * Starts or resumes a run on the records that the scheduler holds, until it stops or every branch waits for a job.
 * A runnable that is not a container runs entirely here. Rejects only if another attempt may succeed.
 */
export async function runOrchestration(
  worker: WorkerContext,
  input: OrchestrationInput,
  lease: ActivityLease<OrchestrationCheckpoint>,
): Promise<OrchestrationResult | RetryRequest<OrchestrationCheckpoint>> {
  const spans = new SpanRelay(lease.checkpoint?.spans ?? input.saved.spans, input.opening?.parent);
  const activity = new Activity(worker, lease, await loadCodec(worker.codecs), spans, input.saved.records);
  activity.applyChanges(Object.entries(lease.checkpoint?.changes ?? {}));
  return await new Orchestration(activity, input).run();
}

/** It is also the run's lease: writes change the activity's records, and are checkpoints while a handler runs here. */
class Orchestration implements RunLease {
  readonly runId: string;
  readonly sessions: RunLease['sessions'];
  readonly renewalIntervalMs = undefined;
  readonly #activity: Activity<OrchestrationCheckpoint>;
  readonly #input: OrchestrationInput;
  readonly #controller = new AbortController();
  #driver: OrchestrationDriver | undefined;
  #writer: RunWriter | undefined;
  #row: Row | undefined;
  /** The last checkpoint that is known to be within the payload limit. */
  #lastCheckpoint: OrchestrationCheckpoint;
  #jobs: Pick<OrchestrationResult, 'batches' | 'lone'> | undefined;
  #isAcquired = false;
  #isHandingOver = false;
  #isDiscarded = false;

  constructor(activity: Activity<OrchestrationCheckpoint>, input: OrchestrationInput) {
    this.runId = input.run.runId;
    this.sessions = activity.sessions;
    this.#activity = activity;
    this.#input = input;
    this.#lastCheckpoint = activity.lease.checkpoint ?? { row: input.saved.row, changes: {} };
    this.#row = this.#lastCheckpoint.row;
  }

  async run(): Promise<OrchestrationResult | RetryRequest<OrchestrationCheckpoint>> {
    const activity = this.#activity;
    const { worker, spans } = activity;
    const {
      run: { runId, workflow, sessionId },
      lone,
    } = this.#input;
    const isWhole = worker.runnables.has(workflow) && !activity.getRunnable(workflow).executor.isContainer;
    const { userId, attributes } = this.#getJobSettings();
    const context =
      lone || isWhole ? await worker.createContext({ runId, workflow, sessionId, userId, attributes }) : undefined;

    const report = await this.#execute(context).catch((error: unknown): RunReport => {
      return { outcome: isSpanloomError(error, 'cancelled') ? 'cancelled' : 'failed', error, answerError: undefined };
    });
    if (this.#isAcquired) await activity.closeWriter(this.#writer!);
    this.#checkPristine();
    if (activity.leaseLoss) throw activity.leaseLoss.error;
    if (this.#isHandingOver && 'error' in report)
      return { again: { ...HANDOVER, checkpoint: this.#createCheckpoint() } };
    if (report.outcome !== 'suspended') return this.#createStopResult(report);
    if (activity.deferredRetry) {
      const { attempt, ...retry } = activity.deferredRetry;
      return { again: { ...retry, checkpoint: { ...this.#createCheckpoint(), attempt, spans: spans.suspendAll() } } };
    }
    const refusal = report.answerError ? serializeError(activity.codec, report.answerError) : undefined;
    return { row: this.#row, changes: activity.getPatch(), spans: spans.suspendAll(), ...this.#jobs, refusal };
  }

  /** Routing is not interrupted or checkpointed: it is brief, and the scheduler then decides what follows. */
  get mayHaveExpired(): boolean {
    return !this.#driver || this.#driver.running !== undefined;
  }

  async acquire(summary: string, changes: RecordChanges): Promise<void> {
    const { runId, workflow, sessionId } = this.#input.run;
    if (this.#driver && !this.#row && sessionId !== undefined)
      this.#activity.applyChanges([[PRISTINE_KEY, this.#activity.codec.encode(true)]]);
    this.#row = { ...(this.#row ?? createRunRow(runId, workflow, sessionId)), status: 'running', summary };
    this.#isAcquired = true;
    this.#activity.applyChanges(changes);
    if (this.#driver) return;
    this.#watchLease();
    await this.#saveCheckpoint();
  }

  async write(changes: RecordChanges): Promise<void> {
    this.#activity.applyChanges(changes);
    this.#checkPristine();
    if (this.mayHaveExpired) await (changes.size > 0 ? this.#saveCheckpoint() : this.#activity.syncWithScheduler());
  }

  async release(fields: Parameters<RunLease['release']>[0], changes: RecordChanges): Promise<void> {
    const row = { ...this.#row!, ...fields };
    this.#activity.applyChanges(changes);
    if (fields.status === 'paused') this.#checkSize(this.#measureRun());
    this.#row = row;
  }

  async discard(): Promise<void> {
    this.#isDiscarded = true;
  }

  async #execute(context: RunSettings['context']): Promise<RunReport> {
    const activity = this.#activity;
    const { run, halt } = this.#input;
    const runnable = activity.getRunnable(run.workflow);
    if (runnable.executor.isContainer) {
      this.#driver = new OrchestrationDriver(activity, this.#input, {
        onInlineStart: () => this.#watchLease(),
        prepareSuspension: () => this.#prepareJobs(request),
      });
    } else if (halt) throw deserializeError(activity.codec, halt);
    const request = await this.#createRequest(runnable, context);
    this.#writer = request.persistence as RunWriter;
    if (!this.#driver || this.#input.lone) await subscribeToLateResults(activity.lease.lateResults, this.#writer);
    return await executeRun(runnable, {
      ...request,
      driver: this.#driver,
      wrapTelemetry: activity.spans.wrapTelemetry,
    });
  }

  async #createRequest(
    { executor: definition }: RunnableDefinition,
    context: RunSettings['context'],
  ): Promise<RunRequest> {
    const { codec, worker, lease, records } = this.#activity;
    const {
      run: { runId, sessionId },
      opening,
      saved,
    } = this.#input;
    const settings = { ...opening, sessionId, context, telemetry: worker.telemetry, signal: this.#controller.signal };
    const row = this.#row;
    if (!row) {
      const { value: input } = codec.decode(opening!.input!) as { value: unknown };
      return { runId, settings, input, persistence: createRunWriter(codec, this, settings) };
    }
    // A checkpoint already holds the answers.
    const answers =
      opening?.answers === undefined || lease.checkpoint ? undefined : (codec.decode(opening.answers) as Answers);
    // Without a driver the run is never suspended, so it is left running only by a worker that died.
    const isRecovery = !this.#driver && row.status === 'running';
    const request = await createResumeRequest({
      codec,
      definition,
      row,
      records,
      lease: this,
      settings,
      answers,
      isRecovery,
    });
    return {
      ...request,
      resume: {
        ...request.resume!,
        isContinuation: !opening && !isRecovery,
        answerError: saved.refusal && deserializeError(codec, saved.refusal),
      },
    };
  }

  /** The engine discards a rejected run only if it started here, but a run with a driver spans several activities. */
  #checkPristine(): void {
    if (!this.#activity.records.has(PRISTINE_KEY)) return;
    const { opening, saved, finished } = this.#input;
    const execution = this.#driver?.running ?? this.#driver?.lastEnded;
    const hasStartedEffect =
      execution?.run.hasStartedEffect || finished.some(({ outcomes }) => outcomes.some((job) => job.hasStartedEffect));
    if (hasStartedEffect || (opening && saved.row)) this.#activity.applyChanges([[PRISTINE_KEY, undefined]]);
  }

  #watchLease(): void {
    const { lease, spans } = this.#activity;
    onAbort(lease.cancelled, () => this.mayHaveExpired && this.#controller.abort(createStopError()));
    onAbort(lease.revoked, () => {
      if (!this.mayHaveExpired || this.#controller.signal.aborted) return;
      this.#isHandingOver = true;
      spans.releaseReopened();
      this.#controller.abort(createStopError());
    });
  }

  /** Converts the pending executions to jobs. Throws if the run must stop instead. */
  async #prepareJobs({ persistence }: RunRequest): Promise<void> {
    const { codec, records, deferredRetry } = this.#activity;
    const { busy, halt } = this.#input;
    const { pending } = this.#driver!;
    if (deferredRetry) return;
    if (halt) throw deserializeError(codec, halt);
    await persistence!.flush();
    const busyPaths = new Set(busy.paths.map((path) => JSON.stringify(path)));
    // An item is never inline, because a job keeps an item's records about the state under the item's own node.
    const inline = pending.length === 1 && busyPaths.size === 0 && !pending[0]!.group ? pending[0] : undefined;
    const due = inline ? [] : pending.filter(({ graphRun }) => !busyPaths.has(JSON.stringify(graphRun.journal.path)));
    const batches = createBatches(codec, due, records, this.#getJobSettings());
    this.#checkSize(this.#measureRun() + measureStructure(batches));
    this.#jobs = { batches, lone: inline && { ...getJobPolicy(inline), key: getJobKey(inline) } };
  }

  #createStopResult(report: Exclude<RunReport, { outcome: 'suspended' }>): OrchestrationResult {
    const { codec, worker, spans, records } = this.#activity;
    const { run, saved, halt } = this.#input;
    const error = 'error' in report ? report.error : undefined;
    const isRefused = !this.#isAcquired && !halt;
    if (isRefused) this.#activity.rethrowIfOtherWorkerMayRun(error);

    const telemetry = worker.telemetry ?? worker.runnables.get(run.workflow)?.telemetry;
    const isSpanOutcome = report.outcome === 'paused' || (report.outcome === 'failed' && !this.#isAcquired);
    if (telemetry)
      spans.endSuspended(guard(telemetry), isSpanOutcome ? report.outcome : 'cancelled', unwrapRunError(error));

    const stop = encodeStop(codec, report, this.#row?.wakeAt);
    const refusal = report.answerError && !('error' in report) ? serializeError(codec, report.answerError) : undefined;
    if (this.#isDiscarded || (records.has(PRISTINE_KEY) && isSessionRejection(unwrapRunError(error)))) {
      const changes = Object.fromEntries(Object.keys(saved.records).map((key) => [key, null]));
      return { stop: { ...stop, isDiscarded: true }, spans: {}, changes };
    }
    if (isFinalStatus(stop.status)) return { stop, refusal, spans: {}, changes: {} };
    const isWithinLimit = this.#isAcquired && this.#measureRun() <= run.maxPayload;
    const { row, changes } = isWithinLimit ? this.#createCheckpoint() : this.#lastCheckpoint;
    return { stop, refusal, spans: {}, row, changes, isRefused };
  }

  #createCheckpoint(): OrchestrationCheckpoint {
    const { attempt, spans } = this.#activity.lease.checkpoint ?? {};
    return { row: this.#row, changes: this.#activity.getPatch(), attempt, spans };
  }

  async #saveCheckpoint(): Promise<void> {
    this.#checkSize(this.#measureRun());
    await this.#activity.syncWithScheduler((this.#lastCheckpoint = this.#createCheckpoint()));
  }

  #getJobSettings(): JobSettings {
    const summary = this.#row && readSummary(this.#activity.codec, this.#row);
    const opening = this.#input.opening ?? {};
    const { userId, sharedSession, attributes, budget } = mergeSettings(summary ?? opening, opening);
    return { userId, sharedSession, attributes, budget };
  }

  /** The size of all that the scheduler must hold in one payload. */
  #measureRun(): number {
    return measureStructure([Object.fromEntries(this.#activity.records), this.#row]) + this.#input.busy.bytes;
  }

  #checkSize(bytes: number): void {
    const { runId, workflow, maxPayload } = this.#input.run;
    const execution = this.#driver?.running ?? this.#driver?.lastEnded ?? this.#driver?.pending[0];
    const path = execution ? toIdPath(execution) : [workflow];
    try {
      checkStructureSize(path.at(-1)!, bytes, maxPayload);
    } catch (error) {
      throw wrapInRunError(runId, path, error);
    }
  }
}
