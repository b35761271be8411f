import type { RunResult } from '@spanloom/workflow';
import { ArchiveOffline } from '../desk/shop.ts';
import type { Application } from './application.ts';
import { formatCommand, reportFailure, reportResult } from './report.ts';
import { formatCount, formatExcerpt, printStatus, print } from './terminal.ts';
import type { TicketInput } from './tickets.ts';

/** Up to this many tickets run sequentially, and the trace of each is printed. */
export const MAX_SEQUENTIAL_TICKETS = 20;

const CONCURRENCY = 8;
const PROGRESS_INTERVAL_MS = 2000;
/** This many consecutive failures indicate a wrong API key or an unavailable server, which would fail the rest too. */
const MAX_CONSECUTIVE_FAILURES = 25;

type Outcome = { readonly runId: string } & (
  | { readonly result: RunResult<string> }
  | { readonly error: unknown; readonly traceId: string | undefined }
);

async function runTicket({ text }: TicketInput, { desk, telemetry, store }: Application): Promise<Outcome> {
  const runId = crypto.randomUUID();
  try {
    return { runId, result: await desk.run(text, { telemetry, store, runId, record: true }) };
  } catch (error) {
    return { runId, error, traceId: (await store.inspect(runId))?.traceId };
  }
}

/** Answers the tickets and prints the replies in input order. Returns the errors of the tickets that failed. */
export async function answerTickets(tickets: readonly TicketInput[], app: Application): Promise<unknown[]> {
  const isLargeBatch = tickets.length > MAX_SEQUENTIAL_TICKETS;
  const inFlight: Promise<Outcome>[] = [];
  const errors: unknown[] = [];
  let [startedCount, doneCount, pausedCount, consecutiveFailures] = [0, 0, 0, 0];
  const showProgress = (): void =>
    printStatus(`${doneCount.toLocaleString('en')} of ${formatCount(tickets.length, 'ticket')} done`);
  const progressTimer = isLargeBatch ? setInterval(showProgress, PROGRESS_INTERVAL_MS).unref() : undefined;
  if (isLargeBatch) showProgress();

  for (const ticket of tickets) {
    while (
      startedCount < tickets.length &&
      inFlight.length < (isLargeBatch ? CONCURRENCY : 1) &&
      consecutiveFailures < MAX_CONSECUTIVE_FAILURES
    ) {
      inFlight.push(runTicket(tickets[startedCount++]!, app));
    }
    if (inFlight.length === 0) break;
    print(`\n${formatExcerpt(ticket.label)}: ${formatExcerpt(ticket.text)}`);
    const outcome = await inFlight.shift()!;
    doneCount++;
    if ('result' in outcome) {
      consecutiveFailures = 0;
      if (outcome.result.status === 'paused') pausedCount++;
      reportResult(outcome.result, app);
    } else {
      if (!isArchiveOffline(outcome.error)) consecutiveFailures++;
      errors.push(outcome.error);
      reportFailure(outcome.error, outcome.traceId, app);
    }
    if (tickets.length === 1) print(`  To replay it: ${formatCommand('replay', outcome.runId, app)}`);
  }
  clearInterval(progressTimer);

  const answeredCount = doneCount - pausedCount - errors.length;
  if (doneCount < tickets.length)
    printStatus(
      `Stopped after ${consecutiveFailures} failures in a row. ${formatCount(tickets.length - doneCount, 'ticket')} not tried.`,
    );
  if (tickets.length > 1)
    print(
      `\n${formatCount(doneCount, 'ticket')}: ${answeredCount} done, ${pausedCount} waiting for approval, ${errors.length} failed.`,
    );
  return errors;
}

export function isArchiveOffline(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof ArchiveOffline;
}
