import { createTraceState, TraceFlags, type SpanContext } from '@opentelemetry/api';
import type { Attributes, ContentPolicy, SpanRef } from '@spanloom/sink';

/**
 * This sink's `SpanRef`: all that a child or a link needs of a span, even in another process. Checkpoints store these
 * keys and those of `ParentInfo`, so they cannot be renamed.
 */
export interface ExtendedSpanRef extends SpanRef {
  traceState?: string;
  maxContent?: ContentPolicy;
  /** The shared attributes of the run in which this span's run was started. */
  inherited?: Attributes;
  /** The span is the application's, and is not inside a run. */
  outside?: true;
  /** Set if some destination has an adapter. */
  trace?: TraceInfo;
  /** Set if some destination omits the span, so that its children and links can be moved to its parent. */
  omitted?: ParentInfo & { readonly operation: string };
}

/** A span's position in its trace. Children inherit the object. */
export interface TraceInfo {
  /** The id of the outermost workflow or agent, else the name of the outermost span. Absent if that is another service's. */
  readonly name?: string | undefined;
  /** The span is a step of a graph, or is inside one. */
  readonly isInStep?: true;
}

export interface ParentInfo {
  readonly parent?: ExtendedSpanRef | undefined;
  /** The parent is not an open span of this provider, so this provider will not export it. */
  readonly detached?: boolean | undefined;
}

export function toSpanRef({ traceId, spanId, traceFlags, traceState }: SpanContext): ExtendedSpanRef {
  const ref: ExtendedSpanRef = { traceId, spanId, traceFlags };
  const serializedState = traceState?.serialize();
  if (serializedState) ref.traceState = serializedState;
  return ref;
}

export function toSpanContext(ref: ExtendedSpanRef, isRemote = false): SpanContext {
  const { traceId, spanId, traceFlags, traceState } = ref;
  // Most refs are already a valid span context. Sharing the object keeps queued spans and links smaller.
  const extension = traceState ?? ref.maxContent ?? ref.inherited ?? ref.outside ?? ref.omitted ?? ref.trace;
  if (!isRemote && extension === undefined) return ref as SpanContext;
  const spanContext: SpanContext = { traceId, spanId, traceFlags, isRemote };
  if (traceState) spanContext.traceState = createTraceState(traceState);
  return spanContext;
}

export function isSampled({ traceFlags }: SpanRef): boolean {
  return (traceFlags & TraceFlags.SAMPLED) !== 0;
}
