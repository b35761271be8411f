import { ROOT_CONTEXT } from '@opentelemetry/api';
import type { Resource } from '@opentelemetry/resources';
import { AlwaysOnSampler, NodeTracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace-node';
import type { DestinationExporter, Problem, WaitOptions } from '@spanloom/otel/pipeline';
import { SCOPE_NAME } from '@spanloom/semconv';

/** The result of `check` for one destination. */
export interface DestinationCheck {
  readonly destination: string;
  /** The destination accepted the request. Some backends show its span only minutes later. */
  readonly ok: boolean;
  /** What failed, and its likely cause. */
  readonly reason: string | undefined;
}

/** The result of `check`. */
export interface CheckReport {
  /** Every destination accepted the span. */
  readonly ok: boolean;
  /** The trace id of the span that was sent, to search for in each backend. */
  readonly traceId: string;
  readonly destinations: readonly DestinationCheck[];
  /** The destinations that failed. */
  readonly problems: readonly Problem[];
}

/** Sends one span to each destination that accepts spans, bypassing the sampler, the queues and the counts. */
export async function checkDestinations(
  exporters: readonly DestinationExporter[],
  resource: Resource,
  options?: WaitOptions,
): Promise<CheckReport> {
  const tracer = new NodeTracerProvider({ resource, sampler: new AlwaysOnSampler() }).getTracer(SCOPE_NAME);
  const span = tracer.startSpan('spanloom.check', {}, ROOT_CONTEXT);
  span.end();
  const checks = exporters
    .filter(({ spanQueue }) => spanQueue)
    .map(async (exporter): Promise<DestinationCheck> => {
      const reason = await exporter.check(span as unknown as ReadableSpan, options);
      return { destination: exporter.name, ok: reason === undefined, reason };
    });
  const destinations = await Promise.all(checks);
  const problems = destinations.flatMap(({ destination, reason }) => (reason ? { destination, reason } : []));
  return { ok: problems.length === 0, traceId: span.spanContext().traceId, destinations, problems };
}
