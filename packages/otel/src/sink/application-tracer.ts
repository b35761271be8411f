import { trace, type Context, type Span, type SpanOptions, type Tracer } from '@opentelemetry/api';
import { getTime, toHrTime } from './clock.ts';
import type { ContextAccessor } from './context.ts';

/** Wraps `tracer` so that the application's spans use the sink's clock and context, and nest with Spanloom's. */
export function createApplicationTracer(tracer: Tracer, contextAccessor: ContextAccessor): Tracer {
  function startSpan(name: string, options?: SpanOptions, context: Context = contextAccessor.getActive()): Span {
    const span = tracer.startSpan(name, { ...options, startTime: options?.startTime ?? toHrTime(getTime()) }, context);
    // Given a start time, the SDK would round the end down to a millisecond, often to before the start.
    const end = span.end.bind(span);
    span.end = (time) => end(time ?? toHrTime(getTime()));
    return span;
  }

  function startActiveSpan(name: string, ...rest: unknown[]): unknown {
    const callback = rest.pop() as (span: Span) => unknown;
    const [options, context = contextAccessor.getActive()] = rest as [SpanOptions?, Context?];
    const span = startSpan(name, options, context);
    return contextAccessor.runWith(trace.setSpan(context, span), () => callback(span));
  }

  return { startSpan, startActiveSpan: startActiveSpan as Tracer['startActiveSpan'] };
}
