import { isSpanContextValid, SamplingDecision, SpanStatusCode, trace, TraceFlags } from '@opentelemetry/api';
import type { Span as ApiSpan } from '@opentelemetry/api';
import { SCOPE_NAME } from '@spanloom/semconv';
import type { SpanSpec } from '@spanloom/sink';
import { API_SPAN_KINDS, type CarriedSpan, type Carrier } from './carrier.ts';
import { toHrTime } from './clock.ts';
import type { CaptureRequirements } from './content.ts';
import { attachMetadata, type EndedSpanFields, type SpanMetadata } from './span-metadata.ts';
import { toSpanContext, type ExtendedSpanRef } from './span-ref.ts';

const SCOPE = { name: SCOPE_NAME };
const NO_ITEMS: never[] = [];
const NO_ATTRIBUTES = {};
const UNSET_STATUS = { code: SpanStatusCode.UNSET };

/** The parts of a tracer provider that a `DirectCarrier` uses. */
export interface ProviderParts {
  readonly resource: unknown;
  readonly idGenerator: { generateTraceId(): string; generateSpanId(): string };
  /** The provider's sampler, which must depend on nothing but the trace id. */
  sample(traceId: string): number;
}

export interface DirectCarrierConfig extends ProviderParts {
  readonly destinations: readonly CaptureRequirements[];
  onEnd(fields: EndedSpanFields, metadata: SpanMetadata): void;
}

/**
 * Carries a span without creating an SDK span, which would be a fifth of its cost. It is for a provider whose context
 * and sampler are private, where no other code could read that SDK span or write to it.
 */
export class DirectCarrier implements Carrier {
  readonly ref: ExtendedSpanRef;
  readonly isRecording: boolean;
  readonly #span: CarriedSpan;
  readonly #config: DirectCarrierConfig;

  constructor(span: CarriedSpan, spec: SpanSpec, config: DirectCarrierConfig) {
    const { idGenerator } = config;
    const parent = spec.reopens?.ref ?? span.parent;
    // The ids of a detached parent come from outside, and may be invalid.
    const hasParent = parent !== undefined && (!span.detached || isSpanContextValid(toSpanContext(parent)));
    const traceId = hasParent ? parent.traceId : idGenerator.generateTraceId();
    const decision: SamplingDecision = config.sample(traceId);
    const traceFlags = decision === SamplingDecision.RECORD_AND_SAMPLED ? TraceFlags.SAMPLED : TraceFlags.NONE;
    this.ref = { traceId, spanId: idGenerator.generateSpanId(), traceFlags };
    if (hasParent && parent.traceState) this.ref.traceState = parent.traceState;
    this.isRecording = decision !== SamplingDecision.NOT_RECORD;
    this.#span = span;
    this.#config = config;
  }

  get destinations(): readonly CaptureRequirements[] {
    return this.#config.destinations;
  }

  get canSuspend(): boolean {
    return true;
  }

  getApiSpan(): ApiSpan {
    const apiSpan = trace.wrapSpanContext(toSpanContext(this.#span.ref));
    attachMetadata(apiSpan, this.#span);
    return apiSpan;
  }

  end(endedAt: number): void {
    if (!this.isRecording) return;
    const span = this.#span;
    const fields: EndedSpanFields = {
      name: span.name,
      kind: API_SPAN_KINDS[span.kind],
      startTime: toHrTime(span.startedAt),
      endTime: toHrTime(endedAt),
      status: UNSET_STATUS,
      attributes: NO_ATTRIBUTES,
      links: NO_ITEMS,
      events: NO_ITEMS,
      resource: this.#config.resource,
      instrumentationScope: SCOPE,
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    };
    this.#config.onEnd(fields, span);
  }
}
