import { isSpanloomError, type Span } from '@spanloom/sink';
import { isRunError } from '../common/errors.ts';
import { toRunStatus, type RunResult } from '../common/result.ts';
import { attachStats } from '../graph/execution-stats.ts';
import type { ExecutionContext } from './execution.ts';
import { GRAPH_RUN } from './graph-run.ts';
import type { RunnableRun } from './runnable-run.ts';
import type { RunOutcome } from './runnable.ts';

const INVALID_TRACE_ID = /^0+$/;

/** The `SpanRef` of a result or an error. A sink reads the run's content limit from it, to apply that to a score. */
export const SPAN_REF: symbol = Symbol.for('spanloom.span');

export function buildResult(ended: RunOutcome, root: RunnableRun, context: ExecutionContext): RunResult<unknown> {
  const { run, journal, usage } = context;
  const graphRun = journal.getLocal(GRAPH_RUN)!;
  const outputs = ended.outcome === 'completed' ? ended.result.outputs : undefined;
  const result = {
    status: toRunStatus(ended.outcome),
    runId: run.id,
    traceId: undefined,
    spanId: undefined,
    usage: usage.total,
    output: outputs?.at(-1),
    outputs,
    requests: ended.outcome === 'paused' ? run.requests.getPending(ended.waitingFor) : undefined,
    dropped: ended.outcome === 'no_output' ? graphRun.dropped.map(({ facts: _, ...dropped }) => dropped) : undefined,
    why: ended.outcome === 'no_output' ? ended.why : undefined,
    ...root.invocation.getResultFields?.(),
  };
  return attachStats(attachSpan(result, root.span), graphRun.stats) as RunResult<unknown>;
}

/** Adds to the error of a failed run what a result would have. */
export function describeFailure(error: unknown, span: Span | undefined, { journal, usage }: ExecutionContext): unknown {
  if (isRunError(error)) Object.assign(attachSpan(error, span), { usage: usage.total });
  return isSpanloomError(error) ? attachStats(error, journal.getLocal(GRAPH_RUN)?.stats) : error;
}

function attachSpan<T extends object>(target: T, span: Span | undefined): T {
  if (!span || INVALID_TRACE_ID.test(span.ref.traceId)) return target;
  Object.assign(target, { traceId: span.ref.traceId, spanId: span.ref.spanId });
  return Object.defineProperty(target, SPAN_REF, { value: span.ref, configurable: true });
}
