import { SpanloomError } from '@spanloom/sink';
import { checkOptions } from '@spanloom/sink/util';
import type { RunResult } from '../common/result.ts';
import { loadCodec } from '../journal/codec.ts';
import { createRunWriter } from '../persistence/run-data.ts';
import { StoreLease } from '../persistence/store-lease.ts';
import { createRunRow } from '../persistence/summary.ts';
import { Recorder } from '../recording/recorder.ts';
import { resolveTelemetry } from '../runtime/resolve-telemetry.ts';
import { executeRun, type RunReport, type RunRequest } from '../runtime/run-lifecycle.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { RUN_RULES, type RunOptions } from './run-options.ts';

export async function startRun(
  runnable: RunnableDefinition,
  input: unknown,
  options: RunOptions,
  extras?: Pick<RunRequest, 'listener' | 'session' | 'interceptor' | 'isInputValid'>,
): Promise<RunResult<unknown>> {
  const { id } = runnable.executor;
  checkOptions(id, options, RUN_RULES);
  // Resolved here too, so that an inherited content limit is stored.
  const settings = resolveTelemetry(options, runnable.telemetry);
  const { store, runId = crypto.randomUUID() } = settings;
  const lease = store && new StoreLease(store, createRunRow(runId, id, settings.sessionId), settings.lease);
  if (settings.record && !store) {
    throw new SpanloomError(
      'store_required',
      `Recording a run of "${id}" needs a store to hold the recording: pass { store }.`,
    );
  }
  const inSession = extras?.session !== undefined;
  const persistence = lease && createRunWriter(await loadCodec(store.codecs), lease, settings, inSession);
  const interceptor = settings.record
    ? new Recorder(persistence!.journal, { inSession, budget: settings.budget })
    : undefined;
  return unwrapReport(await executeRun(runnable, { runId, input, settings, persistence, interceptor, ...extras }));
}

/** A run without a driver is never suspended. */
export function unwrapReport(report: RunReport): RunResult<unknown> {
  if ('error' in report) throw report.error;
  if (report.answerError) throw report.answerError;
  return (report as Extract<RunReport, { result: unknown }>).result;
}
