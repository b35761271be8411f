import { createContextKey, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Context, Span as SdkSpan, SpanOptions, Tracer } from '@opentelemetry/api';
import { tighter, type Attributes, type ContentPolicy, type SpanRef, type SpanSpec } from '@spanloom/sink';
import { sanitizeAttributes } from './attributes.ts';
import { API_SPAN_KINDS, type CarriedSpan, type Carrier } from './carrier.ts';
import { toHrTime } from './clock.ts';
import { applyContentPolicy, type CaptureRequirements } from './content.ts';
import { LayeredContext, type ContextAccessor } from './context.ts';
import type { ReadableSpan } from './sdk-types.ts';
import { attachMetadata, getErrorStatus, toTimedEvent } from './span-metadata.ts';
import { toSpanContext, toSpanRef, type ExtendedSpanRef } from './span-ref.ts';

const SPAN_START = createContextKey('spanloom span start');
const UNSET_STATUS = { code: SpanStatusCode.UNSET };

/** The SDK span of each open ref. Some vendors' tracers and samplers need the parent object, and not only its ids. */
const sdkSpansByRef = new WeakMap<SpanRef, SdkSpan>();

export interface SdkCarrierConfig {
  getTracer(): Tracer;
  readonly contextAccessor: ContextAccessor;
  readonly destinations: readonly CaptureRequirements[];
  /** The tracer or its sampler is the application's, so `startSpan` gets the attributes and the parent's SDK span. */
  readonly hasCustomSampler: boolean;
  /** Set if a host's exporters read the SDK span. The span's data is then copied onto it, under this policy. */
  readonly hostContentPolicy?: ContentPolicy;
}

/** Passed to each processor's `onStart` in the parent context. A processor adds its destinations before content is read. */
interface SpanStart {
  readonly name: string;
  destinations: readonly CaptureRequirements[];
}

/** Returns `undefined` if the span `name` that is starting in `parentContext` is not a `SinkSpan`. */
export function getSpanStart(name: string, parentContext: Context): SpanStart | undefined {
  const start = parentContext.getValue(SPAN_START) as SpanStart | undefined;
  return start?.name === name ? start : undefined;
}

/** Carries a span as the metadata of an SDK span, where no exporter reads it. */
export class SdkCarrier implements Carrier {
  readonly ref: ExtendedSpanRef;
  readonly isRecording: boolean;
  readonly destinations: readonly CaptureRequirements[];
  readonly #span: CarriedSpan;
  readonly #sdkSpan: SdkSpan;
  readonly #config: SdkCarrierConfig;

  constructor(span: CarriedSpan, spec: SpanSpec, config: SdkCarrierConfig) {
    const start: SpanStart = { name: span.name, destinations: config.destinations };
    const options: SpanOptions = { kind: API_SPAN_KINDS[span.kind], startTime: toHrTime(span.startedAt) };
    if (config.hasCustomSampler) options.attributes = sanitizeAttributes(span.attributes);
    const parentContext = getParentContext(span, spec, new LayeredContext(config.contextAccessor.getActive()));
    this.#sdkSpan = config.getTracer().startSpan(span.name, options, parentContext.setValue(SPAN_START, start));
    this.#span = span;
    this.#config = config;
    this.ref = toSpanRef(this.#sdkSpan.spanContext());
    this.isRecording = this.#sdkSpan.isRecording();
    this.destinations = start.destinations;
    attachMetadata(this.#sdkSpan, span);
    if (config.hasCustomSampler) sdkSpansByRef.set(this.ref, this.#sdkSpan);
  }

  /** A host's exporters read the SDK span, whose id cannot be set. */
  get canSuspend(): boolean {
    return this.#config.hostContentPolicy === undefined;
  }

  getApiSpan(): SdkSpan {
    return this.#sdkSpan;
  }

  onAttributes(attributes: Attributes): void {
    if (this.#config.hostContentPolicy) this.#sdkSpan.setAttributes(sanitizeAttributes(attributes));
  }

  end(endedAt: number): void {
    const { hostContentPolicy, hasCustomSampler } = this.#config;
    if (hasCustomSampler) sdkSpansByRef.delete(this.ref);
    if (hostContentPolicy && this.#sdkSpan.isRecording()) this.#copyToSdkSpan(hostContentPolicy);
    this.#sdkSpan.end(toHrTime(endedAt));
  }

  #copyToSdkSpan(hostContentPolicy: ContentPolicy): void {
    const span = this.#span;
    const sdkSpan = this.#sdkSpan;
    const policy = tighter(hostContentPolicy, span.ref.maxContent);
    const { attributes = {}, events = [], status = UNSET_STATUS } = sdkSpan as Partial<ReadableSpan>;
    span.foreignData = { attributes: { ...attributes }, events: events.slice(), status };
    if (span.content) sdkSpan.setAttributes(sanitizeAttributes(applyContentPolicy({}, span.content, policy)));
    for (const event of span.events ?? []) {
      const visible = toTimedEvent(event, policy);
      sdkSpan.addEvent(visible.name, visible.attributes, visible.time);
    }
    if (span.isFailed) sdkSpan.setStatus(getErrorStatus(span, policy));
    try {
      if (span.links) sdkSpan.addLinks(span.links.map((link) => ({ context: toSpanContext(link) })));
    } catch {
      // Some vendors' tracers throw in `addLinks`. The span is then exported without its links.
    }
  }
}

function getParentContext({ parent, detached }: CarriedSpan, spec: SpanSpec, activeContext: Context): Context {
  // The SDK span only carries a reopened span to the processors. As its child, it gets the same sampling decision.
  if (spec.reopens) return trace.setSpanContext(ROOT_CONTEXT, toSpanContext(spec.reopens.ref));
  if (!spec.parent && !spec.continues && !spec.newTrace) return activeContext;
  if (!parent) return trace.deleteSpan(activeContext);
  const sdkSpan = detached ? undefined : sdkSpansByRef.get(parent);
  return trace.setSpan(activeContext, sdkSpan ?? trace.wrapSpanContext(toSpanContext(parent, detached)));
}
