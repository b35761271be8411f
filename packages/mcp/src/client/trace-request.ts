import { Attr } from '@spanloom/semconv';
import { guard, type Fields, type SpanSpec, type TelemetrySink } from '@spanloom/sink';
import { EngineAttempt } from '@spanloom/workflow/engine';
import type { RequestContext } from './connection.ts';
import type { RequestScope } from './options.ts';

export interface RequestSpanSpec<Result> extends SpanSpec {
  readonly getSuccessFields?: (result: Result) => Fields;
  readonly failureFields?: Fields;
}

/** Runs `request` in its own CLIENT span. A model's tool calls do not need this, because they have the tool's span. */
export async function traceRequest<Result>(
  scope: RequestScope,
  defaultSink: TelemetrySink | undefined,
  { getSuccessFields, failureFields = {}, ...spec }: RequestSpanSpec<Result>,
  request: (context: RequestContext) => Promise<Result>,
): Promise<Result> {
  const { signal } = scope;
  const { sink, conversationId } = resolveTraceTarget(scope, defaultSink);
  const attributes = { ...spec.attributes, [Attr.conversationId]: conversationId };
  const span = sink?.start({ ...spec, kind: 'client', attributes });
  if (!span) return await request({ span, signal });
  try {
    const result = await span.run(() => request({ span, signal }));
    if (getSuccessFields) span.set(getSuccessFields(result));
    span.end();
    return result;
  } catch (error) {
    span.set(signal?.aborted ? { attributes: { [Attr.outcome]: 'cancelled' } } : failureFields);
    span.end(signal?.aborted ? undefined : { error });
    throw error;
  }
}

interface TraceTarget {
  readonly sink: TelemetrySink | undefined;
  readonly conversationId?: string;
}

function resolveTraceTarget(scope: RequestScope, defaultSink: TelemetrySink | undefined): TraceTarget {
  if ('runId' in scope) {
    const attempt = EngineAttempt.from(scope);
    const sink = attempt.isTraced ? { start: (spec: SpanSpec) => attempt.startSpan(spec)! } : undefined;
    return { sink, conversationId: scope.sessionId ?? scope.runId };
  }
  const sink = scope.telemetry ?? defaultSink;
  return { sink: sink && guard(sink) };
}
