import type { SpanRef } from '@spanloom/sink';

/** W3C trace context. The keys are the same in `_meta` and in HTTP headers. */
export interface TraceContext {
  readonly traceparent?: string;
  readonly tracestate?: string;
}

const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;
const TRACESTATE = /^[\t -~]{1,512}$/;

const isTraceState = (value: unknown): value is string => typeof value === 'string' && TRACESTATE.test(value);

/** Returns `{}` for a span with invalid ids, which a handler has when telemetry is disabled. */
export function toTraceContext({ traceId, spanId, traceFlags, traceState }: SpanRef): TraceContext {
  const traceparent = `00-${traceId}-${spanId}-${(traceFlags & 0xff).toString(16).padStart(2, '0')}`;
  if (!TRACEPARENT.test(traceparent)) return {};
  return isTraceState(traceState) ? { traceparent, tracestate: traceState } : { traceparent };
}

/** Returns `undefined` if `traceparent` is malformed. Ignores a malformed `tracestate`. */
export function parseTraceContext(traceparent: unknown, tracestate: unknown): SpanRef | undefined {
  const match = typeof traceparent === 'string' ? TRACEPARENT.exec(traceparent.trim()) : null;
  if (!match) return undefined;
  const [, version, traceId, spanId, flags, laterFields] = match;
  if (version === '00' && laterFields) return undefined;
  const ref = { traceId: traceId!, spanId: spanId!, traceFlags: parseInt(flags!, 16) };
  return isTraceState(tracestate) ? { ...ref, traceState: tracestate } : ref;
}
