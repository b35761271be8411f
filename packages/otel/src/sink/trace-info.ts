import { Attr, RUN_OPERATIONS } from '@spanloom/semconv';
import type { SpanSpec } from '@spanloom/sink';
import { isSampled, type ExtendedSpanRef, type TraceInfo } from './span-ref.ts';

/** The caller's service names the trace, and its steps are the trace's graph. */
const IN_REMOTE_CALLER: TraceInfo = { isInStep: true };

/** Returns the `TraceInfo` of the span `name` that `spec` describes. */
export function getTraceInfo(spec: SpanSpec, name: string, parent: ExtendedSpanRef | undefined): TraceInfo {
  const { attributes = {} } = spec;
  const inherited = parent?.trace;
  if (inherited) {
    const isOutermostStep = !inherited.isInStep && attributes[Attr.step] !== undefined;
    return isOutermostStep ? { name: inherited.name, isInStep: true } : inherited;
  }
  if (parent && spec.continues && isSampled(parent) && !RUN_OPERATIONS.has(spec.operation)) return IN_REMOTE_CALLER;
  const id = attributes[Attr.agentId] ?? attributes[Attr.workflowId] ?? attributes[Attr.agentName];
  return { name: typeof id === 'string' ? id : name };
}
