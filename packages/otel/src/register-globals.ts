import { context, metrics, propagation, trace } from '@opentelemetry/api';
import type { ContextManager, MeterProvider, ProxyTracerProvider } from '@opentelemetry/api';
import type { TextMapPropagator, TracerProvider } from '@opentelemetry/api';
import { logWarning } from '@spanloom/sink/util';

const ALREADY_REGISTERED =
  '"register" is ignored, because a global tracer provider is already set. To trace through that one, use otelSink from @spanloom/otel.';

interface Globals {
  readonly tracerProvider: TracerProvider;
  readonly meterProvider: MeterProvider | undefined;
  readonly contextManager: ContextManager;
  readonly propagator: TextMapPropagator;
}

/**
 * Sets each OpenTelemetry global that is unset; the API rejects the others. Returns a function that unregisters the
 * providers, or `undefined` if another tracer provider is already registered.
 *
 * It is in this package, whose API is a peer, because an application cannot read globals that an older copy has set.
 */
export function registerGlobals(globals: Globals): (() => void) | undefined {
  const { tracerProvider, meterProvider } = globals;
  if (!trace.setGlobalTracerProvider(tracerProvider)) {
    logWarning(ALREADY_REGISTERED);
    return undefined;
  }
  // These two hold no state of this telemetry, and other code may come to rely on them, so they stay after a shutdown.
  context.setGlobalContextManager(globals.contextManager);
  propagation.setGlobalPropagator(globals.propagator);
  if (meterProvider) metrics.setGlobalMeterProvider(meterProvider);

  return () => {
    if ((trace.getTracerProvider() as Partial<ProxyTracerProvider>).getDelegate?.() === tracerProvider) trace.disable();
    if (metrics.getMeterProvider() === meterProvider) metrics.disable();
  };
}
