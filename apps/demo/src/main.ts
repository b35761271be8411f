import { join } from 'node:path';
import { sqliteStore } from '@spanloom/sqlite';
import { isSpanloomError, type Store } from '@spanloom/workflow';
import { answerTickets, MAX_SEQUENTIAL_TICKETS, isArchiveOffline } from './cli/answer.ts';
import { resumeRun, findRun, listPending } from './cli/approvals.ts';
import { HELP, parseArguments, type Arguments, type Command } from './cli/arguments.ts';
import { compareInstructions } from './cli/evaluate.ts';
import { findRecording, replayRecording } from './cli/replay.ts';
import { createModel } from './cli/model.ts';
import { withApplication, type Application } from './cli/application.ts';
import { openStudio, serveUntilStopped } from './cli/studio.ts';
import { formatCount, printStatus, print } from './cli/terminal.ts';
import { createSingleTicketBatch, readTickets } from './cli/tickets.ts';
import { UsageError } from './cli/usage-error.ts';

const BUNDLED_TICKETS_PATH = join(import.meta.dirname, '../data/tickets.jsonl');
const RUN_RETENTION_MS = 7 * 24 * 60 * 60 * 1000;
const MAX_PROBLEMS_SHOWN = 20;
const NEXT_STEPS_HINT =
  '\nNext, try "demo approve", "demo eval", "demo --chat", "demo --studio" or a ticket of your own. "demo --help" has the rest.';

/** A command whose input has been validated. `execute` resolves with `false` if any part of it failed. */
interface Job {
  readonly isLargeBatch: boolean;
  readonly execute: (app: Application) => Promise<boolean>;
  /** Printed last, so that it appears below the traces. */
  readonly reminder?: string | undefined;
}

async function main(args: Arguments): Promise<boolean> {
  const { command } = args;
  if (command.name === 'help') {
    print(HELP);
    return true;
  }
  await using store = sqliteStore(join(args.data, command.name === 'chat' ? 'chats.db' : 'runs.db'));
  await store.prune({ before: new Date(Date.now() - RUN_RETENTION_MS), include: ['failed'] });
  if (command.name === 'pending') return await listPending(store).then(() => true);
  const { isLargeBatch, execute, reminder } = await createJob(command, store);
  const model = await createModel(args);
  const studio = args.studio ? await openStudio(args) : undefined;
  try {
    const hasSucceeded = await withApplication({ args, store, model, isLargeBatch, studioUrl: studio?.url }, execute);
    if (reminder) printStatus(reminder);
    if (studio && command.name !== 'chat') await serveUntilStopped(studio, args);
    else if (isBundled(command)) printStatus(NEXT_STEPS_HINT);
    return hasSucceeded;
  } finally {
    await studio?.close();
  }
}

async function createJob(command: Exclude<Command, { name: 'help' | 'pending' }>, store: Store): Promise<Job> {
  if (command.name === 'answer') return await createAnswerJob(command);
  if (command.name === 'chat') {
    const { serveChat } = await import('./cli/chat.ts');
    return { isLargeBatch: false, execute: (app) => serveChat(app, command.port) };
  }
  if (command.name === 'eval') return { isLargeBatch: false, execute: compareInstructions };
  if (command.name !== 'replay') return await createApprovalJob(command, store);
  const recording = await findRecording(store, command.run);
  return { isLargeBatch: false, execute: (app) => replayRecording(recording, app) };
}

function isBundled(command: Command): boolean {
  return command.name === 'answer' && command.ticket === undefined && command.file === undefined;
}

async function createAnswerJob(command: Extract<Command, { name: 'answer' }>): Promise<Job> {
  const { ticket, file } = command;
  const { tickets, problems } =
    ticket === undefined ? await readTickets(file ?? BUNDLED_TICKETS_PATH) : createSingleTicketBatch(ticket);
  for (const problem of problems.slice(0, MAX_PROBLEMS_SHOWN)) printStatus(problem);
  if (problems.length > MAX_PROBLEMS_SHOWN)
    printStatus(`And ${formatCount(problems.length - MAX_PROBLEMS_SHOWN, 'more bad line')}.`);
  if (tickets.length === 0) throw new UsageError(`No line of ${file} is a ticket.`);
  return {
    isLargeBatch: tickets.length > MAX_SEQUENTIAL_TICKETS,
    reminder: problems[0] && `Skipped ${formatCount(problems.length, 'bad line')}. The first is ${problems[0]}`,
    async execute(app) {
      const errors = await answerTickets(tickets, app);
      if (!isBundled(command) || !errors.every(isArchiveOffline)) return errors.length + problems.length === 0;
      print('That failure is on purpose, to show how one is traced.');
      return true;
    },
  };
}

async function createApprovalJob(
  { name, run, reason }: Extract<Command, { reason: unknown }>,
  store: Store,
): Promise<Job> {
  const runInfo = await findRun(store, run);
  return { isLargeBatch: false, execute: (app) => resumeRun(runInfo, { approved: name === 'approve', reason }, app) };
}

try {
  process.exitCode = (await main(parseArguments(process.argv.slice(2)))) ? 0 : 1;
} catch (error) {
  if (!(error instanceof UsageError) && !isSpanloomError(error)) throw error;
  printStatus(error.message);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
