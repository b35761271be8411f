import { TraceFlags } from '@opentelemetry/api';
import { hrTimeDuration, hrTimeToMilliseconds } from '@opentelemetry/core';
import { SamplingDecision, type Sampler } from '@opentelemetry/sdk-trace-node';
import { HeapAccount, type DestinationExporter, type FinishedSpan, type SpanCopy } from '@spanloom/otel/pipeline';
import { Operation } from '@spanloom/semconv';
import type { KeepOptions } from './config/options.ts';

const MAX_BUFFERED_BYTES = 32 * 1024 * 1024;
const TRACE_OVERHEAD_BYTES = 256;

/** These spans stay open while waiting for a user, so their duration does not indicate a slow trace. */
const SESSION_OPERATIONS: ReadonlySet<string | undefined> = new Set([Operation.workflowSession, Operation.createAgent]);

interface TraceState {
  openSpanCount: number;
  bytes: number;
  /** `undefined` once the trace is known to be kept. */
  buffer: [DestinationExporter, SpanCopy][] | undefined;
}

/** Implements the `keep` option: buffers an unsampled trace until it qualifies for export, or its last span ends. */
export class TailSampler {
  readonly #options: KeepOptions;
  readonly #exporters: readonly DestinationExporter[];
  readonly #traces = new Map<string, TraceState>();
  readonly #buffered = new HeapAccount();

  constructor(options: KeepOptions, exporters: readonly DestinationExporter[]) {
    this.#options = options;
    this.#exporters = exporters;
  }

  /** Returns a sampler that records what `headSampler` would drop, without marking it as sampled for other services. */
  wrapSampler(headSampler: Sampler): Sampler {
    return {
      shouldSample: (context, traceId, ...rest) => {
        const result = headSampler.shouldSample(context, traceId, ...rest);
        if (result.decision === SamplingDecision.RECORD_AND_SAMPLED) return result;
        if (!this.#traces.has(traceId)) this.#buffered.add(0, TRACE_OVERHEAD_BYTES);
        this.#traces.getOrInsert(traceId, { openSpanCount: 0, bytes: 0, buffer: [] }).openSpanCount++;
        this.#enforceLimit();
        return { ...result, decision: SamplingDecision.RECORD };
      },
      toString: () => `Keep(${headSampler.toString()})`,
    };
  }

  addSpan(finished: FinishedSpan): void {
    const { traceId } = finished.metadata.ref;
    // An unknown trace was evicted, and is therefore kept.
    const trace = this.#traces.get(traceId);
    if (trace && this.#shouldKeep(finished)) this.#keepTrace(trace);
    if (trace && --trace.openSpanCount === 0) {
      this.#deleteTrace(traceId, trace);
      if (trace.buffer) return;
    }
    for (const exporter of this.#exporters) {
      const span = exporter.copySpan(finished);
      if (span && trace?.buffer) {
        trace.buffer.push([exporter, span]);
        trace.bytes += span.bytes;
        this.#buffered.add(1, span.bytes);
      } else if (span) exportAsSampled(exporter, span);
    }
    this.#enforceLimit();
  }

  #shouldKeep({ isFailed, fields, metadata }: FinishedSpan): boolean {
    const { failed = false, slowerThan = Infinity } = this.#options;
    const durationMs = hrTimeToMilliseconds(hrTimeDuration(fields.startTime, fields.endTime));
    const isSlow = durationMs >= slowerThan && !SESSION_OPERATIONS.has(metadata.operation);
    return (failed && isFailed) || isSlow;
  }

  #keepTrace(trace: TraceState): void {
    const { buffer = [] } = trace;
    this.#buffered.add(-buffer.length, -trace.bytes);
    trace.bytes = 0;
    trace.buffer = undefined;
    for (const [exporter, span] of buffer) exportAsSampled(exporter, span);
  }

  #deleteTrace(traceId: string, trace: TraceState): void {
    this.#traces.delete(traceId);
    this.#buffered.add(-(trace.buffer?.length ?? 0), -trace.bytes - TRACE_OVERHEAD_BYTES);
  }

  /** The oldest traces are exported and not dropped, because they may still fail. */
  #enforceLimit(): void {
    const buffered = this.#buffered;
    // Half of the heap's allowance, because the queues need the other half for the traces that are kept.
    const maxBytes = Math.min(MAX_BUFFERED_BYTES, buffered.getMaxBytes(1) / 2);
    if (buffered.bytes <= maxBytes) return;
    const targetBytes = maxBytes * 0.75;
    for (const trace of this.#traces.values())
      if (buffered.bytes > targetBytes && trace.bytes > 0) this.#keepTrace(trace);
    // What remains is the overhead of traces whose spans never end.
    for (const [traceId, trace] of this.#traces) if (buffered.bytes > targetBytes) this.#deleteTrace(traceId, trace);
  }
}

/** Some backends discard a span that is not marked as sampled. */
function exportAsSampled(exporter: DestinationExporter, span: SpanCopy): void {
  exporter.addSpan({ ...span, context: { ...span.context, traceFlags: span.context.traceFlags | TraceFlags.SAMPLED } });
}
