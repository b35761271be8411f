import type { SerializedError, RunStatusInfo, RunStop } from '@spanloom/workflow/scheduler';

// Errors as plain data, because the workflow's sandbox creates them too.

export function createError(code: string, message: string, safe = true): SerializedError {
  return { kind: 'ours', code, message, safe };
}

export function isResumable({ status }: RunStop): boolean {
  return status === 'paused' || status === 'failed' || status === 'aborted';
}

/** Returns why `workflow` cannot resume the run, if it cannot. */
export function findResumeError(runId: string, workflow: string, info: RunStatusInfo): SerializedError | undefined {
  if (info.workflow !== workflow) return createWrongWorkflowError(runId, workflow, info.workflow);
  if (info.stop && isResumable(info.stop)) return undefined;
  const status = info.stop?.status;
  const message = status
    ? `Run ${runId} has ended as ${status}. inspect(runId) has its result.`
    : `Run ${runId} is running. It can be resumed when it stops.`;
  return createError('conflict', message);
}

export function createWrongWorkflowError(runId: string, workflow: string, owner: string): SerializedError {
  return createError('run_not_found', `Run ${runId} belongs to "${owner}", not to "${workflow}".`, false);
}

export const CANCELLED: SerializedError = createError('cancelled', 'The run was cancelled.');
export const ABORTED: SerializedError = createError('cancelled', 'The run was aborted. It can be resumed.');
