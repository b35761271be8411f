import { SpanKind as ApiSpanKind, type Span as ApiSpan } from '@opentelemetry/api';
import type { Attributes, SpanKind, SpanSpec } from '@spanloom/sink';
import type { CaptureRequirements } from './content.ts';
import type { SpanMetadata } from './span-metadata.ts';
import type { ExtendedSpanRef } from './span-ref.ts';

export const API_SPAN_KINDS: Record<SpanKind, ApiSpanKind> = {
  internal: ApiSpanKind.INTERNAL,
  client: ApiSpanKind.CLIENT,
  server: ApiSpanKind.SERVER,
  producer: ApiSpanKind.PRODUCER,
  consumer: ApiSpanKind.CONSUMER,
};

/** The span that a carrier carries. Its `ref` is not yet set when the carrier is created. */
export interface CarriedSpan extends SpanMetadata {
  readonly name: string;
  readonly kind: SpanKind;
  readonly startedAt: number;
  readonly attributes: Attributes;
  foreignData?: SpanMetadata['foreignData'];
}

/** Gives one span its ids and its sampling decision, and takes it to the span processors when it ends. */
export interface Carrier {
  /** A new object, to which the span adds its own fields. */
  readonly ref: ExtendedSpanRef;
  readonly isRecording: boolean;
  /** The destinations that will receive the span. */
  readonly destinations: readonly CaptureRequirements[];
  /** False if the span's id cannot be set when it is reopened. */
  readonly canSuspend: boolean;
  /** Returns what the OpenTelemetry API sees as the active span. */
  getApiSpan(): ApiSpan;
  /** Called with the attributes that are added after the start. */
  onAttributes?(attributes: Attributes): void;
  end(endedAt: number): void;
}

export type CarrierFactory = (span: CarriedSpan, spec: SpanSpec) => Carrier;
