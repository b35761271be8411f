import { ApplicationFailure, CancelledFailure, WorkflowFailedError, WorkflowNotFoundError } from '@temporalio/client';
import type { Client, WorkflowExecutionDescription } from '@temporalio/client';
import {
  MessageNames,
  createReport,
  RUN_FAILURE,
  WORKFLOW_TYPE,
  type SegmentReport,
  type RunState,
} from '../contract.ts';
import { CANCELLED, createError } from '../errors.ts';

/** A run's last execution. `state` is present if it has closed as failed. */
export interface Execution {
  readonly report: SegmentReport;
  readonly state?: RunState | undefined;
}

/** Waits for the run's last execution to close. `workflow` is used if the execution has no report of its own. */
export async function waitForClose(
  client: Client,
  runId: string,
  workflow: string,
  executionId?: string,
): Promise<Execution> {
  try {
    return { report: (await client.workflow.getHandle(runId, executionId).result()) as SegmentReport };
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) throw error;
    const { cause } = error;
    if (cause instanceof ApplicationFailure && cause.type === RUN_FAILURE) {
      const state = cause.details![0] as RunState;
      return { report: createReport(state), state };
    }
    const stopError =
      cause instanceof CancelledFailure
        ? CANCELLED
        : createError('cancelled', `Temporal stopped run ${runId}: ${cause?.message}`, false);
    return { report: { workflow, leg: 0, stop: { status: 'cancelled', error: stopError } } };
  }
}

/** True for a Spanloom run that is running or paused. */
export function isOpen(description: WorkflowExecutionDescription | undefined): boolean {
  return description?.type === WORKFLOW_TYPE && description.status.name === 'RUNNING';
}

/** Returns a run's current status. Only an open run needs a worker to answer. */
export async function fetchRun(client: Client, runId: string): Promise<Execution | undefined> {
  const handle = client.workflow.getHandle(runId);
  const description = await ignoreNotFound(handle.describe());
  if (description?.type !== WORKFLOW_TYPE) return undefined;
  if (isOpen(description)) return { report: await handle.query<SegmentReport>(MessageNames.inspect) };
  return await waitForClose(client, runId, String(description.memo?.workflow), description.runId);
}

/** True if the run's last execution has failed before anything was saved, so that its id is free. */
export async function isUnsaved(client: Client, runId: string): Promise<boolean> {
  const description = await ignoreNotFound(client.workflow.getHandle(runId).describe());
  if (description?.status.name !== 'FAILED') return false;
  const { state } = await waitForClose(client, runId, '', description.runId);
  return state !== undefined && !state.saved.row;
}

/** Resolves with `undefined` if there is no such execution or, for an update or a signal, if it has closed. */
export async function ignoreNotFound<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}
