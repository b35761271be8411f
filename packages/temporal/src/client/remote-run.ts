import { SpanloomError } from '@spanloom/sink';
import type { RunResult } from '@spanloom/workflow';
import {
  measureBytes,
  checkPayloadSize,
  decodeStop,
  deserializeError,
  type Codec,
  type ClientRequest,
  type SerializedError,
} from '@spanloom/workflow/scheduler';
import {
  ApplicationFailure,
  WorkflowExecutionAlreadyStartedError,
  WorkflowUpdateFailedError,
} from '@temporalio/client';
import type { Client, WorkflowIdReusePolicy } from '@temporalio/client';
import {
  FORMAT,
  MessageNames,
  REJECTION_FAILURE,
  WORKFLOW_TYPE,
  type SegmentReport,
  type Resumption,
  type RunState,
} from '../contract.ts';
import { createWrongWorkflowError, findResumeError } from '../errors.ts';
import { ChunkStore } from './chunk-store.ts';
import { waitForClose, ignoreNotFound, isUnsaved, type Execution } from './executions.ts';

export const LARGE_REQUEST_ADVICE = 'Keep large values in your own storage and pass their ids.';

/** One run on the cluster. Its id is the id of its Temporal workflow. */
export class RemoteRun {
  readonly #client: Client;
  readonly #codec: Codec;
  readonly #workflow: string;
  readonly #id: string;

  constructor(client: Client, codec: Codec, workflow: string, runId: string) {
    this.#client = client;
    this.#codec = codec;
    this.#workflow = workflow;
    this.#id = runId;
  }

  /** Starts an execution: the run's first, or one that follows a failure. */
  async start(taskQueue: string, state: RunState): Promise<void> {
    const isNew = state.endedLeg === 0;
    const subject = isNew ? `The input of "${this.#workflow}"` : `With these answers, the run of "${this.#workflow}"`;
    checkPayloadSize(subject, measureBytes(state), state.run.maxPayload, LARGE_REQUEST_ADVICE);
    if (isNew && (await this.#startExecution(taskQueue, state, 'REJECT_DUPLICATE'))) return;
    const mayReplaceFailed = !isNew || (await isUnsaved(this.#client, this.#id));
    if (mayReplaceFailed && (await this.#startExecution(taskQueue, state, 'ALLOW_DUPLICATE_FAILED_ONLY'))) return;
    const problem = isNew
      ? 'already exists. Resume it, or choose another runId'
      : 'was resumed by another caller first';
    throw new SpanloomError('conflict', `Run ${this.#id} ${problem}.`);
  }

  /** A paused run receives an update. A failed run is closed, so a new execution starts from the state in its failure. */
  async resume(taskQueue: string, opening: ClientRequest, onStarted: () => void): Promise<SegmentReport> {
    const resumption: Resumption = { workflow: this.#workflow, opening };
    try {
      const handle = this.#client.workflow.getHandle(this.#id);
      const update = await ignoreNotFound(
        handle.startUpdate<SegmentReport, [Resumption]>(MessageNames.resume, {
          args: [resumption],
          waitForStage: 'ACCEPTED',
        }),
      );
      if (update) {
        onStarted();
        const report = await ignoreNotFound(update.result());
        return report?.stop ? report : await this.wait(report?.leg);
      }
    } catch (error) {
      const cause = error instanceof WorkflowUpdateFailedError ? error.cause : undefined;
      if (!(cause instanceof ApplicationFailure && cause.type === REJECTION_FAILURE)) throw error;
      throw deserializeError(this.#codec, cause.details![0] as SerializedError);
    }

    const { report, state } = await this.#waitForClose();
    const refusal = findResumeError(this.#id, this.#workflow, report);
    if (refusal) throw deserializeError(this.#codec, refusal);
    if (!state!.saved.row) {
      throw new SpanloomError('run_not_found', `Run ${this.#id} stopped before anything was saved. Start it again.`);
    }
    const segment = state!.leg + 1;
    await this.start(taskQueue, { ...state!, format: FORMAT, leg: segment, opening, wasWoken: false });
    onStarted();
    return await this.wait(segment);
  }

  /** Waits for a segment to end, by default the current one. */
  async wait(segment?: number): Promise<SegmentReport> {
    for (;;) {
      const handle = this.#client.workflow.getHandle(this.#id);
      const report = await ignoreNotFound(
        handle.executeUpdate<SegmentReport, [number | null]>(MessageNames.wait, { args: [segment ?? null] }),
      );
      if (!report) return (await this.#waitForClose()).report;
      if (report.stop) return report;
      segment = report.leg;
    }
  }

  async abort(): Promise<void> {
    await ignoreNotFound(this.#client.workflow.getHandle(this.#id).signal(MessageNames.abort));
  }

  /** Returns the result of a segment, or throws its error. */
  async getResult(report: SegmentReport): Promise<RunResult<unknown>> {
    if (report.workflow !== this.#workflow)
      throw deserializeError(this.#codec, createWrongWorkflowError(this.#id, this.#workflow, report.workflow));
    await new ChunkStore(this.#client).expand(report);
    const { result, error } = decodeStop(this.#codec, report.stop!);
    if (!result) throw error;
    return result;
  }

  /** Like `getResult`, for the client that gave the segment's answers. Throws if they were rejected. */
  async getResumeResult(report: SegmentReport): Promise<RunResult<unknown>> {
    if (!report.refusal) return await this.getResult(report);
    await new ChunkStore(this.#client).expand(report.refusal);
    throw deserializeError(this.#codec, report.refusal);
  }

  /** Returns `false` if `workflowIdReusePolicy` does not allow another execution. */
  async #startExecution(
    taskQueue: string,
    state: RunState,
    workflowIdReusePolicy: WorkflowIdReusePolicy,
  ): Promise<boolean> {
    try {
      await this.#client.workflow.start(WORKFLOW_TYPE, {
        workflowId: this.#id,
        taskQueue,
        args: [state],
        memo: { workflow: this.#workflow },
        staticSummary: this.#workflow.slice(0, 100),
        workflowIdReusePolicy,
      });
      return true;
    } catch (error) {
      if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
      throw error;
    }
  }

  async #waitForClose(): Promise<Execution> {
    const closed = await ignoreNotFound(waitForClose(this.#client, this.#id, this.#workflow));
    if (closed) return closed;
    const message = `Temporal has no run ${this.#id}. Check the id and the namespace; it may also be past the retention period.`;
    throw new SpanloomError('run_not_found', message, { quotesData: true });
  }
}
