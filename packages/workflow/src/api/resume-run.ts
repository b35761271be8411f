import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import { checkOptions, type OptionRules } from '@spanloom/sink/util';
import { isRunError } from '../common/errors.ts';
import type { EventListener } from '../common/events.ts';
import type { Answers } from '../common/options.ts';
import { isFinalStatus, type RunResult } from '../common/result.ts';
import { loadCodec } from '../journal/codec.ts';
import { findRunRow, iterateRows, type Row } from '../persistence/backend.ts';
import { createResumeRequest } from '../persistence/run-data.ts';
import { failIfStalled } from '../persistence/stalled-run.ts';
import { hasSameLease, StoreLease } from '../persistence/store-lease.ts';
import { executeRun, type RunRequest } from '../runtime/run-lifecycle.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { RESUME_RULES, SWEEP_RULES, type ResumeOptions, type SweepOptions } from './run-options.ts';
import { unwrapReport } from './start-run.ts';

/** A run that `sweep` resumed, and that failed or could not be resumed. */
export interface SweepFailure {
  readonly status: 'failed';
  readonly runId: string;
  readonly error: unknown;
}

interface Resume {
  readonly runId: string;
  readonly answers?: Answers | undefined;
  readonly options: SweepOptions;
  readonly listener?: EventListener | undefined;
  readonly interceptor?: RunRequest['interceptor'];
  readonly isSweep?: boolean;
}

export async function resumeRun(runnable: RunnableDefinition, resume: Resume): Promise<RunResult<unknown>> {
  checkResumeOptions(runnable, resume.options, RESUME_RULES);
  return await loadAndExecute(runnable, resume);
}

/** Resumes the orphans, and the runs that are past a deadline. A run that another caller takes first is omitted. */
export async function sweepRuns(
  runnable: RunnableDefinition,
  options: SweepOptions,
): Promise<(RunResult<unknown> | SweepFailure)[]> {
  checkResumeOptions(runnable, options, SWEEP_RULES);
  const { store, signal, concurrency = 8 } = options;
  const { backend, clock } = store['~client'];
  // Leases go by the store's clock and deadlines by the process's, so each row is checked again when it is loaded.
  const query = { kind: 'run', owner: runnable.executor.id, dueBy: Math.max(await clock.read(), Date.now()) } as const;
  const dueIds = await Array.fromAsync(iterateRows(backend, query), ({ id }) => id);

  const results: (RunResult<unknown> | SweepFailure)[] = [];
  async function runWorker(): Promise<void> {
    for (let runId = dueIds.pop(); runId !== undefined && !signal?.aborted; runId = dueIds.pop()) {
      try {
        results.push(await loadAndExecute(runnable, { runId, options, isSweep: true }));
      } catch (error) {
        if (!isRefusal(error, 'conflict') && !isRefusal(error, 'run_not_found'))
          results.push({ status: 'failed', runId, error });
      }
    }
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, dueIds.length) }, runWorker));
  signal?.throwIfAborted();
  return results;
}

/** True if the resume was refused with `code`, as opposed to a run that failed with it. */
function isRefusal(error: unknown, code: string): boolean {
  return isSpanloomError(error, code) && !isRunError(error);
}

function checkResumeOptions<T extends ResumeOptions>(
  { executor: { id } }: RunnableDefinition,
  options: T,
  rules: OptionRules<T>,
): void {
  if (!options?.store)
    throw new SpanloomError('store_required', `Resuming "${id}" needs the store that holds the run: pass { store }.`);
  checkOptions(id, options, rules);
}

async function loadAndExecute(runnable: RunnableDefinition, resume: Resume): Promise<RunResult<unknown>> {
  const { executor } = runnable;
  const { runId, answers, options, listener, isSweep } = resume;
  const { store, signal, migrate = executor.migrate, getContext } = options;
  const client = store['~client'];
  signal?.throwIfAborted();
  const codec = await loadCodec(store.codecs);
  // An outage may have left this process with results that the store does not have.
  await client.writers.get(runId)?.writeLateChanges();
  const stored = typeof runId === 'string' ? await client.backend.read('run', runId) : undefined;
  if (stored?.row.owner !== executor.id) throw createNotFoundError(runId, executor.id, stored?.row);

  const { row } = stored;
  const status = await client.getStatus(row);
  const isRecovery = status === 'orphaned';
  const conflict =
    (status === 'running' && 'is running. It can be resumed when it stops or its lease expires') ||
    (isFinalStatus(status) && `has ended as ${status}. store.inspect(runId) has its result`) ||
    (isSweep && !isRecovery && (row.wakeAt ?? Infinity) > Date.now() && 'was resumed by another caller first');
  if (conflict) throw new SpanloomError('conflict', `Run ${runId} ${conflict}.`);
  if (isSweep && isRecovery) await failIfStalled(client.backend, codec, stored);

  const context = getContext ? await getContext(await client.toRunInfo(row)) : options.context;
  const request = await createResumeRequest({
    ...stored,
    codec,
    definition: { ...executor, migrate },
    lease: new StoreLease(store, row, options.lease),
    settings: { ...options, context },
    answers,
    isRecovery,
  });
  try {
    return unwrapReport(
      await executeRun(runnable, { ...request, listener, interceptor: resume.interceptor ?? request.interceptor }),
    );
  } catch (error) {
    // If the previous owner only recorded a late result in the meantime, nobody has resumed the run.
    const current = isRefusal(error, 'conflict') ? await findRunRow(client.backend, runId) : undefined;
    if (!current || current.revision === row.revision || !hasSameLease(current, row)) throw error;
    return await loadAndExecute(runnable, resume);
  }
}

function createNotFoundError(runId: string, id: string, row: Row | undefined): SpanloomError {
  const message = row
    ? `Run ${runId} belongs to "${row.owner}", not to "${id}". Resume it there.`
    : `The store has no run ${runId}. Check the id and the store; it may also have been pruned.`;
  return new SpanloomError('run_not_found', message, { quotesData: true });
}
