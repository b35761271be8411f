import { isSpanloomError } from '@spanloom/sink';
import { onAbort } from '@spanloom/sink/util';
import type { RunContext } from '../common/options.ts';
import { fromIdPath } from '../common/path.ts';
import { createMessageLabel, loadCodec, type Codec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { getStoredKeyPrefix } from '../journal/record-key.ts';
import { WriteBuffer, type RecordChanges } from '../journal/write-buffer.ts';
import { createRunSummary } from '../persistence/run-data.ts';
import { RunWriter, type RunLease } from '../persistence/run-writer.ts';
import { upgradeRecords } from '../persistence/upgrade-records.ts';
import { runInContext } from '../runtime/ambient-context.ts';
import { resolveTelemetry } from '../runtime/resolve-telemetry.ts';
import type { Task } from '../routing/scheduler-state.ts';
import { GRACE_PERIOD_MS } from '../runtime/cancellation-scope.ts';
import type { Execution, ExecutionContext, ExecutionResult, ExecutorDefinition } from '../runtime/execution.ts';
import { GraphRun } from '../runtime/graph-run.ts';
import { createNoopSpan } from '../runtime/noop-span.ts';
import type { RecordedResult } from '../runtime/operation-records.ts';
import { Run } from '../runtime/run.ts';
import { TaskExecution } from '../runtime/task-execution.ts';
import { UsageTracker } from '../runtime/usage-tracker.ts';
import { withoutAcceptance } from '../state/effect-state.ts';
import { StepWrites } from '../state/step-writes.ts';
import { Activity, createStopError, HANDOVER } from './activity.ts';
import { findExecutor, ItemExecution } from './job-execution.ts';
import { decodeState, encodeState, getJobWrites, omitIfEmpty } from './job-state.ts';
import { subscribeToLateResults } from './late-handover.ts';
import { checkStructureSize, measureStructure } from './payload-size.ts';
import type { JobInput, JobResult, RecordPatch, RetryRequest } from './protocol.ts';
import { serializeError } from './serialized-error.ts';
import { createBudgetGate } from './shared-budget.ts';
import { SpanRelay } from './span-relay.ts';
import type { ActivityLease, WorkerContext } from './worker-context.ts';

/** Runs one handler of a step, apart from the rest of its run. Rejects only if another attempt may succeed. */
export async function runJob(
  worker: WorkerContext,
  input: JobInput,
  lease: ActivityLease<JobResult>,
): Promise<JobResult | RetryRequest<JobResult>> {
  const { run, setting, job, redo } = input;
  const { runId, workflow, sessionId } = run;
  const codec = await loadCodec(worker.codecs);
  const context = await worker.createContext({
    runId,
    workflow,
    sessionId,
    userId: setting.userId,
    attributes: setting.attributes,
  });
  const activity = new Activity(worker, lease, codec, new SpanRelay(lease.checkpoint?.spans ?? {}), job.records ?? {});
  let jobRun: JobRun | undefined;
  try {
    activity.applyChanges(Object.entries(lease.checkpoint?.changes ?? omitAcceptedUpdates(codec, redo ?? {})));
    jobRun = new JobRun(activity, input, context);
    return await jobRun.run();
  } catch (error) {
    if (!jobRun) activity.rethrowIfOtherWorkerMayRun(error);
    if (activity.leaseLoss || !isSpanloomError(error)) throw error;
    return { ...jobRun?.lastCheckpoint, spans: undefined, outcome: 'failed', error: serializeError(codec, error) };
  }
}

/** Rebuilds the part of a run that one execution needs. It is also that run's lease, whose writes are checkpoints. */
class JobRun implements RunLease {
  readonly runId: string;
  readonly sessions: RunLease['sessions'];
  readonly renewalIntervalMs = undefined;
  readonly mayHaveExpired = true;
  lastCheckpoint: JobResult | undefined;
  readonly #activity: Activity<JobResult>;
  readonly #input: JobInput;
  readonly #execution: Execution;
  readonly #writer: RunWriter;

  constructor(activity: Activity<JobResult>, input: JobInput, runContext: RunContext | undefined) {
    const { codec, worker, spans } = activity;
    const { checkpoint, budget } = activity.lease;
    const {
      run: { runId, workflow, sessionId },
      setting,
      lane,
      job,
    } = input;
    this.runId = runId;
    this.sessions = activity.sessions;
    this.lastCheckpoint = checkpoint;
    this.#activity = activity;
    this.#input = input;

    const runnable = activity.getRunnable(workflow);
    const { graph, definition } = findExecutor(runnable.executor, lane);
    const root = JournalNode.restore(new WriteBuffer(codec), activity.records);
    upgradeRecords(root, Date.now());
    const given = { ...setting, sessionId, context: runContext, telemetry: worker.telemetry };
    const settings = resolveTelemetry(given, runnable.telemetry);
    this.#writer = new RunWriter({ journal: root, summary: createRunSummary({}) }, this, !input.isFirst);
    const run = new Run({ runId, settings, persistence: this.#writer, wrapTelemetry: spans.wrapTelemetry });
    run.requests.load(root);

    // An item's records about its task and step are kept under the item's own node, so that they travel with it.
    const graphNode = root.getDescendant(lane.items ? [...lane.path, job.name, 'step'] : setting.path);
    const graphRun = new GraphRun(graph, graphNode, undefined, decodeState(codec, setting.state));
    const inherited = checkpoint?.updated ?? [];
    graphRun.scheduler.step = setting.step;
    graphRun.epoch = setting.epoch ?? 0;
    graphRun.keyChanges = new Map(setting.keyChanges);
    graphRun.stepWrites = new StepWrites(graphRun, decodeState(codec, [...setting.settled, ...inherited]));

    const runUsage = new UsageTracker(new JournalNode(), undefined, setting.budget);
    const usage = new UsageTracker(new JournalNode(), runUsage);
    runUsage.add(setting.usage);
    if (checkpoint?.usage) usage.add(checkpoint.usage);
    if (budget) runUsage.gate = createBudgetGate(budget, runUsage, usage);

    const context: ExecutionContext = {
      run,
      scope: run.scope,
      path: fromIdPath(lane.place.slice(0, -1)),
      journal: root.getDescendant(lane.path),
      span: lane.parent && createNoopSpan(lane.parent),
      usage,
      workflowId: graph.id,
      values: undefined,
      mayBeRetried: false,
      driver: undefined,
    };
    const { message } = codec.decode(job.message) as { message: unknown };
    const task: Task = { id: job.task, executor: definition.id, message, links: job.links };
    this.#execution = lane.items
      ? new ItemExecution(
          lane.items,
          context.journal.getChild(job.name),
          definition as ExecutorDefinition,
          context,
          run.scope,
          graphRun,
          task,
        )
      : new TaskExecution(task, graphRun, context, run.scope);
  }

  async run(): Promise<JobResult | RetryRequest<JobResult>> {
    const activity = this.#activity;
    const { lease } = activity;
    const { run, context } = this.#execution;
    await subscribeToLateResults(lease.lateResults, this.#writer);
    await this.#writer.acquireLease((error) => run.halt(error));
    for (const signal of [lease.cancelled, lease.revoked])
      onAbort(signal, () => run.scope.abort(createStopError(), GRACE_PERIOD_MS));

    const result = await runInContext(context, () => activity.runAttempt(this.#execution, lease.checkpoint?.attempt));
    run.hasEnded = true;
    run.scope.close();
    await activity.closeWriter(this.#writer);
    if (result.outcome === 'suspended') {
      const { attempt, ...retry } = activity.deferredRetry!;
      return {
        again: { ...retry, checkpoint: { ...this.#createCheckpoint(), attempt, spans: activity.spans.suspendAll() } },
      };
    }
    if (run.isHalted) throw run.scope.reason;
    if (result.outcome === 'cancelled' && !lease.cancelled.aborted) {
      return { again: { ...HANDOVER, checkpoint: { ...this.#createCheckpoint(), spans: undefined } } };
    }
    return this.#checkSize(await this.#toJobResult(result));
  }

  async acquire(_summary: string, changes: RecordChanges): Promise<void> {
    this.#activity.applyChanges(changes);
  }

  async write(changes: RecordChanges): Promise<void> {
    this.#activity.applyChanges(changes);
    if (changes.size > 0) this.lastCheckpoint = this.#checkSize(this.#createCheckpoint());
    await this.#activity.syncWithScheduler(changes.size > 0 ? this.lastCheckpoint : undefined);
  }

  /** The job's result takes the place of a release. */
  async release(): Promise<void> {}

  /** The result that the job has if it is interrupted now. */
  #createCheckpoint(): JobResult {
    const { journal, graphRun, context, run } = this.#execution;
    const { codec, lease } = this.#activity;
    const ownPrefix = getStoredKeyPrefix(journal.path);
    // The settled values are sent as `updated`.
    const settledPrefix = `${getStoredKeyPrefix(graphRun.journal.path)}"settled`;
    const usage = context.usage.total;
    const { settled, written } = graphRun.writes;
    const inheritedKeys = new Set(lease.checkpoint?.updated?.map(([key]) => key));
    return {
      outcome: 'cancelled',
      changes: this.#activity.getPatch((key) => key.startsWith(ownPrefix) && !key.startsWith(settledPrefix)),
      usage: usage.modelCalls > 0 ? usage : undefined,
      // Only a session's rejection needs it.
      hasStartedEffect: (run.sessionId !== undefined && run.hasStartedEffect) || lease.checkpoint?.hasStartedEffect,
      updated: omitIfEmpty(
        encodeState(
          codec,
          [...settled].filter(([key]) => written.has(key) || inheritedKeys.has(key)),
        ),
      ),
      attempt: lease.checkpoint?.attempt,
      spans: lease.checkpoint?.spans,
    };
  }

  async #toJobResult(result: Exclude<ExecutionResult, { outcome: 'suspended' }>): Promise<JobResult> {
    const { codec, lease, worker } = this.#activity;
    const { id, graphRun, task, run } = this.#execution;
    const { changes, usage, hasStartedEffect } = this.#createCheckpoint();
    const { rebase, ...writes } = getJobWrites(
      codec,
      graphRun,
      this.#input.setting.state,
      lease.checkpoint?.updated ?? [],
    );
    const { answerError } = run.requests;
    return {
      outcome: result.outcome,
      sends:
        task.sends &&
        codec.encode({ sends: task.sends, silence: task.silence }, createMessageLabel(`what "${id}" sent`)),
      waitingFor: result.outcome === 'paused' ? result.waitingFor : undefined,
      error: result.outcome === 'failed' ? serializeError(codec, result.error) : undefined,
      refusal: answerError ? serializeError(codec, answerError) : undefined,
      // A finished job's records are needed only if it must run again to recover its update functions.
      changes: result.outcome !== 'completed' || writes.updated ? changes : undefined,
      usage,
      hasStartedEffect,
      ...writes,
      holder: rebase && !this.#input.isFirst ? await worker.retainUpdates(rebase) : undefined,
    };
  }

  #checkSize(result: JobResult): JobResult {
    checkStructureSize(this.#execution.id, measureStructure(result), this.#input.run.maxPayload);
    return result;
  }
}

/** A child that updated the state must run again for its update to be applied again. An effect must not. */
function omitAcceptedUpdates(codec: Codec, patch: RecordPatch): RecordPatch {
  const entries = Object.entries(patch).flatMap(([key, text]): [string, string | null][] => {
    const record = text === null ? undefined : (codec.decode(text) as RecordedResult | undefined);
    if (record?.writes?.updated.length || /"(accepted:|subtree)/.test(key)) return [];
    return [[key, record?.state?.writes ? codec.encode({ ...record, state: withoutAcceptance(record.state) }) : text]];
  });
  return Object.fromEntries(entries);
}
