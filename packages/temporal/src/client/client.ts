import { checkOption, checkOptions, is, onAbort } from '@spanloom/sink/util';
import type { Answers, PendingRequest, Runnable, RunResult, RunStatus } from '@spanloom/workflow';
import {
  measureBytes,
  loadCodec,
  checkPayloadSize,
  suppressAbortRejection,
  decodeStop,
} from '@spanloom/workflow/scheduler';
import { FORMAT, type SegmentReport, type RunState } from '../contract.ts';
import { DEFAULT_TASK_QUEUE, getRunnableDefinition, type AnyRunnable } from '../runnables.ts';
import { ChunkStore } from './chunk-store.ts';
import { isOpen, fetchRun, ignoreNotFound } from './executions.ts';
import { CLIENT_RULES, DEFAULT_LEASE_MS, toClientRequest } from './options.ts';
import type { TemporalClientOptions, TemporalResumeOptions, TemporalRunOptions } from './options.ts';
import { LARGE_REQUEST_ADVICE, RemoteRun } from './remote-run.ts';

const DEFAULT_MAX_PAYLOAD = 1_900_000;

/** The current status of a run. */
export interface TemporalRunInfo {
  readonly runId: string;
  /** The id of the workflow or agent. */
  readonly workflow: string;
  readonly status: Exclude<RunStatus, 'orphaned'>;
  /** The requests that a paused run waits for. */
  readonly requests: readonly PendingRequest[];
  /** Present if it is paused, or has ended without an error. */
  readonly result: RunResult<unknown> | undefined;
  readonly error: unknown;
}

/** Starts and controls runs on a Temporal cluster. `temporalClient` creates it. */
export interface TemporalClient {
  /** Starts a run, and waits until it ends or pauses. The run continues if this process dies. */
  run<Input, Output>(
    runnable: Runnable<Input, Output>,
    input: NoInfer<Input>,
    options?: TemporalRunOptions,
  ): Promise<RunResult<Output>>;
  /** Resolves with the run's id as soon as Temporal has the run. */
  start<Input, Output>(
    runnable: Runnable<Input, Output>,
    input: NoInfer<Input>,
    options?: Omit<TemporalRunOptions, 'signal'>,
  ): Promise<string>;
  /** Waits until a run is paused or has ended. */
  result<Input, Output>(runnable: Runnable<Input, Output>, runId: string): Promise<RunResult<Output>>;
  /** Continues a paused, failed or aborted run. It does no authorisation, so check the caller first. */
  resume<Input, Output>(
    runnable: Runnable<Input, Output>,
    runId: string,
    answers?: Answers,
    options?: TemporalResumeOptions,
  ): Promise<RunResult<Output>>;
  /** Ends a running or paused run permanently. Returns `false` if it had stopped, or does not exist. */
  cancel(runId: string): Promise<boolean>;
  /** Returns a run's status, or `undefined` if there is no such run. */
  inspect(runId: string): Promise<TemporalRunInfo | undefined>;
}

/** Creates a client that runs workflows and agents on the workers of a task queue. */
export function temporalClient(options: TemporalClientOptions): TemporalClient {
  checkOptions('temporalClient', options, CLIENT_RULES);
  const { client, codecs, taskQueue = DEFAULT_TASK_QUEUE, maxPayload = DEFAULT_MAX_PAYLOAD } = options;

  async function openRun(runnable: AnyRunnable, runId: string): Promise<RemoteRun> {
    const { id } = getRunnableDefinition(runnable, 'temporalClient', 'runnable').executor;
    checkRunId(runId);
    return new RemoteRun(client, await loadCodec(codecs), id, runId);
  }

  async function start(runnable: AnyRunnable, input: unknown, runOptions: TemporalRunOptions = {}): Promise<string> {
    const { id, isContainer } = getRunnableDefinition(runnable, 'temporalClient', 'runnable').executor;
    const opening = toClientRequest(id, runOptions);
    const { runId = crypto.randomUUID(), sessionId, lease = DEFAULT_LEASE_MS } = runOptions;
    const state: RunState = {
      format: FORMAT,
      run: { runId, workflow: id, sessionId, maxPayload: Math.min(maxPayload, Number.MAX_SAFE_INTEGER) },
      lease,
      isAgent: !isContainer,
      saved: { records: {}, spans: {} },
      leg: 1,
      endedLeg: 0,
      opening: { ...opening, input: (await loadCodec(codecs)).encode({ value: input }, `the input of "${id}"`) },
      batches: [],
      finished: [],
    };
    await (await openRun(runnable, runId)).start(taskQueue, state);
    return runId;
  }

  async function runToStop(
    runnable: AnyRunnable,
    input: unknown,
    runOptions: TemporalRunOptions,
  ): Promise<RunResult<unknown>> {
    runOptions.signal?.throwIfAborted();
    const started = await openRun(runnable, await start(runnable, input, runOptions));
    return await waitWithSignal(started, runOptions.signal, (onStarted) => (onStarted(), started.wait(1)));
  }

  async function resume(
    runnable: AnyRunnable,
    runId: string,
    answers: Answers | undefined,
    runOptions: TemporalResumeOptions,
  ): Promise<RunResult<unknown>> {
    const paused = await openRun(runnable, runId);
    const text = (await loadCodec(codecs)).encode(answers, 'the answers');
    const opening = { ...toClientRequest(runnable.id, runOptions), answers: text };
    checkPayloadSize(`The answer to "${runnable.id}"`, measureBytes(opening), maxPayload, LARGE_REQUEST_ADVICE);
    runOptions.signal?.throwIfAborted();
    return await waitWithSignal(paused, runOptions.signal, (onStarted) => paused.resume(taskQueue, opening, onStarted));
  }

  return {
    start,
    run: (runnable, input, runOptions = {}) =>
      suppressAbortRejection(runToStop(runnable, input, runOptions), runOptions.signal) as Promise<never>,
    resume: (runnable, runId, answers, runOptions = {}) =>
      suppressAbortRejection(resume(runnable, runId, answers, runOptions), runOptions.signal) as Promise<never>,

    async result(runnable, runId) {
      const remoteRun = await openRun(runnable, runId);
      return (await remoteRun.getResult(await remoteRun.wait())) as never;
    },

    async cancel(runId) {
      checkRunId(runId);
      const handle = client.workflow.getHandle(runId);
      if (!isOpen(await ignoreNotFound(handle.describe()))) return false;
      return (await ignoreNotFound(handle.cancel())) !== undefined;
    },

    async inspect(runId) {
      checkRunId(runId);
      const { report } = (await fetchRun(client, runId)) ?? {};
      if (!report || report.stop?.isDiscarded) return undefined;
      await new ChunkStore(client).expand(report);
      const { workflow, stop } = report;
      const { result, error } = stop ? decodeStop(await loadCodec(codecs), stop) : {};
      return { runId, workflow, status: stop?.status ?? 'running', requests: result?.requests ?? [], result, error };
    },
  };
}

function checkRunId(runId: unknown): void {
  checkOption('temporalClient', 'runId', runId, is.required(is.nonEmptyString));
}

/** Forwards an abort to the segment after it has started, and rejects with the abort's reason when the run has stopped. */
async function waitWithSignal(
  run: RemoteRun,
  signal: AbortSignal | undefined,
  runSegment: (onStarted: () => void) => Promise<SegmentReport>,
): Promise<RunResult<unknown>> {
  const { promise: abortFailure, reject } = Promise.withResolvers<never>();
  let removeAbortListener: (() => void) | undefined;
  try {
    const ended = runSegment(() => (removeAbortListener = signal && onAbort(signal, () => run.abort().catch(reject))));
    const report = await Promise.race([ended, abortFailure]);
    if (report.stop!.status === 'aborted') signal?.throwIfAborted();
    return await run.getResumeResult(report);
  } finally {
    removeAbortListener?.();
  }
}
