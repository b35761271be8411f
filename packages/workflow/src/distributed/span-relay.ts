import { Attr, SpanEvent, type Outcome } from '@spanloom/semconv';
import type { Span, SpanRef, SpanSpec, TelemetrySink } from '@spanloom/sink';
import { createNoopSpan } from '../runtime/noop-span.ts';
import type { OpenSpan, OpenSpans } from './protocol.ts';

/** Carries open spans from one process to the next. Starting a span that an earlier process suspended continues it. */
export class SpanRelay {
  readonly #suspended: Map<string, OpenSpan>;
  readonly #clientSpan: SpanRef | undefined;
  readonly #open = new Map<Span, { readonly key: string; readonly spec: SpanSpec; readonly isReopened: boolean }>();
  #label = '';

  constructor(suspended: OpenSpans, clientSpan?: SpanRef) {
    this.#suspended = new Map(Object.entries(suspended));
    this.#clientSpan = clientSpan;
  }

  readonly wrapTelemetry = (sink: TelemetrySink): TelemetrySink => ({ start: (spec) => this.#startSpan(sink, spec) });

  /** `label` distinguishes the first span that `work` starts from its siblings with the same operation. */
  runWithLabel<T>(label: string, work: () => T): T {
    this.#label = label;
    try {
      return work();
    } finally {
      this.#label = '';
    }
  }

  /** Suspends the open spans, and returns all the spans that the next process must continue. */
  suspendAll(): OpenSpans {
    const spans = Object.fromEntries(this.#suspended);
    for (const [span, { key, spec }] of [...this.#open].reverse()) {
      const { operation, target, attributes } = spec;
      const suspended = span.suspend?.();
      spans[key] = suspended ? { operation, target, attributes, suspended } : { operation, ref: span.ref };
      if (!suspended) span.end();
    }
    this.#open.clear();
    return spans;
  }

  /** Suspends the spans that another process started, so that stopping the run here does not end them. */
  releaseReopened(): void {
    for (const [span, { isReopened }] of this.#open) if (isReopened) span.suspend?.();
  }

  /** Ends the suspended spans that the run did not reopen before it stopped. */
  endSuspended(sink: TelemetrySink, outcome: Outcome, error: unknown): void {
    for (const { suspended, operation, target, attributes } of this.#suspended.values()) {
      if (!suspended) continue;
      const span = sink.start({
        operation,
        target,
        attributes: { ...attributes, [Attr.outcome]: outcome },
        reopens: suspended,
      });
      span.end(outcome === 'failed' ? { error } : undefined);
    }
    this.#suspended.clear();
  }

  #startSpan(sink: TelemetrySink, given: SpanSpec): Span {
    const key = given.parent ? `${given.parent.spanId} ${given.operation} ${this.#label}` : given.operation;
    this.#label = '';
    const earlier = this.#suspended.get(key);
    if (earlier && !earlier.suspended) return createNoopSpan(earlier.ref!);
    this.#suspended.delete(key);
    // Only the process that started the span knew some of its attributes, such as who answered.
    const spec = earlier ? { ...given, attributes: { ...given.attributes, ...earlier.attributes } } : given;
    const span = sink.start(earlier ? { ...spec, reopens: earlier.suspended } : this.#attachToClient(spec));
    this.#open.set(span, { key, spec, isReopened: earlier !== undefined });
    return {
      ref: span.ref,
      set: (fields) => span.set(fields),
      event(name, fields) {
        if (!earlier || name !== SpanEvent.workflowStarted) span.event(name, fields);
      },
      run: (work) => span.run(work),
      end: (failure) => {
        this.#open.delete(span);
        if (!spec.parent) this.#cancelOpenSpans();
        span.end(failure);
      },
    };
  }

  /** When the root span ends, those still open belong to branches that were suspended while another one failed. */
  #cancelOpenSpans(): void {
    for (const span of [...this.#open.keys()].reverse()) {
      span.set({ attributes: { [Attr.outcome]: 'cancelled' } });
      span.end();
    }
    this.#open.clear();
  }

  /** The client's span is the parent of a new run, and a link of a resumed one. */
  #attachToClient(spec: SpanSpec): SpanSpec {
    if (spec.parent || !this.#clientSpan) return spec;
    return spec.continues ? { ...spec, links: [this.#clientSpan] } : { ...spec, continues: this.#clientSpan };
  }
}
