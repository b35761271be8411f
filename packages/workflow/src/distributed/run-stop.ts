import type { SpanRef } from '@spanloom/sink';
import { toPlainJson } from '../common/attributes.ts';
import { toRunStatus, type RunResult } from '../common/result.ts';
import type { Codec } from '../journal/codec.ts';
import type { RunReport } from '../runtime/run-lifecycle.ts';
import { SPAN_REF } from '../runtime/run-result.ts';
import type { RunStop } from './protocol.ts';
import { deserializeError, serializeError } from './serialized-error.ts';

/** Encodes how a run stopped. `wakeAt` is the earliest deadline of a paused run. */
export function encodeStop(
  codec: Codec,
  report: Exclude<RunReport, { outcome: 'suspended' }>,
  wakeAt: number | undefined,
): RunStop {
  const status = toRunStatus(report.outcome);
  const span = toPlainJson(Object('error' in report ? report.error : report.result)[SPAN_REF] as SpanRef | undefined);
  if ('error' in report) return { status, span, error: serializeError(codec, report.error) };
  return { status, span, result: codec.encode(report.result), wakeAt };
}

/** Returns the result or the error of a stopped run, as a run in this process would have them. */
export function decodeStop(codec: Codec, stop: RunStop): { result: RunResult<unknown> | undefined; error: unknown } {
  const result = stop.result === undefined ? undefined : (codec.decode(stop.result) as RunResult<unknown>);
  const error = stop.error && deserializeError(codec, stop.error);
  if (stop.span) Object.defineProperty(result ?? error, SPAN_REF, { value: stop.span, configurable: true });
  return { result, error };
}
