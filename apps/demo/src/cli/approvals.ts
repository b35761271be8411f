import type { ApprovalAnswer } from '@spanloom/agent';
import type { RunInfo, Store } from '@spanloom/workflow';
import type { Application } from './application.ts';
import { describeRefunds, reportFailure, reportResult, shortenRunId } from './report.ts';
import { formatCount, formatExcerpt, printStatus, print } from './terminal.ts';
import { UsageError } from './usage-error.ts';

/** Yields the stored runs, newest first. */
async function* listRuns(store: Store, status?: RunInfo['status']): AsyncGenerator<RunInfo> {
  let page = await store.list({ status });
  while (page.length > 0) {
    yield* page;
    page = await store.list({ status, after: page.at(-1) });
  }
}

export async function listPending(store: Store): Promise<void> {
  let pausedCount = 0;
  for await (const { runId, requests, createdAt } of listRuns(store, 'paused')) {
    pausedCount++;
    print(
      `${shortenRunId(runId)}  ${createdAt.toISOString().slice(0, 16).replace('T', ' ')} UTC  ${describeRefunds(requests)}`,
    );
  }
  printStatus(`${formatCount(pausedCount, 'run')} waiting for approval.`);
}

/** Returns the run whose id starts with `idPrefix` or, without a prefix, the newest paused run. */
export async function findRun(store: Store, idPrefix: string | undefined): Promise<RunInfo> {
  if (idPrefix === undefined) {
    const [newest] = await store.list({ status: 'paused', limit: 1 });
    if (!newest) throw new UsageError('No refund waits for approval. Run the demo first.');
    return newest;
  }
  const run = await findRunByPrefix(store, idPrefix);
  if (run.status === 'paused' || run.status === 'failed' || run.status === 'orphaned') return run;
  throw new UsageError(`Run ${shortenRunId(run.runId)} is ${run.status}, so it waits for nothing.`);
}

export async function findRunByPrefix(store: Store, idPrefix: string): Promise<RunInfo> {
  const matches: RunInfo[] = [];
  for await (const run of listRuns(store)) if (idPrefix && run.runId.startsWith(idPrefix)) matches.push(run);
  const [run] = matches;
  if (!run) throw new UsageError(`There is no run "${formatExcerpt(idPrefix)}". "demo pending" lists those that wait.`);
  if (matches.length > 1)
    throw new UsageError(`${formatCount(matches.length, 'run')} start with "${idPrefix}". Give more of the id.`);
  return run;
}

/** Answers the run's requests and resumes it in its original trace. Returns `false` if the run fails. */
export async function resumeRun(run: RunInfo, answer: ApprovalAnswer, app: Application): Promise<boolean> {
  const { desk, telemetry, store } = app;
  const { runId, requests, traceId } = run;
  if (requests.length === 0 && !answer.approved)
    throw new UsageError(`Run ${shortenRunId(runId)} has no refund to refuse.`);
  // A run that failed or crashed after its approval has no open request. It resumes without paying twice.
  const action =
    requests.length === 0
      ? 'resuming from its last checkpoint'
      : `${answer.approved ? 'approving' : 'refusing'} ${describeRefunds(requests)}`;
  print(`\nRun ${shortenRunId(runId)}: ${action}`);
  try {
    // `resume` performs no authorization. A real application checks the caller's permission here.
    const answers = Object.fromEntries(requests.map(({ id }) => [id, answer]));
    reportResult(await desk.resume(runId, answers, { telemetry, store }), app);
    return true;
  } catch (error) {
    reportFailure(error, traceId, app);
    return false;
  }
}
