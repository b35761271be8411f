import { AsyncLocalStorage } from 'node:async_hooks';
import { context, createContextKey, ROOT_CONTEXT } from '@opentelemetry/api';

// The key that the SDK's `suppressTracing` sets.
const UNTRACED_CONTEXT = ROOT_CONTEXT.setValue(
  createContextKey('OpenTelemetry SDK Context Key SUPPRESS_TRACING'),
  true,
);

// Sentry and dd-trace ignore that key and keep their own async context. At import time it has no active request.
const runInImportContext = AsyncLocalStorage.snapshot();

/** Runs `callback` outside any trace, so that HTTP instrumentation creates no spans for export requests. */
export function runUntraced<T>(callback: () => T): T {
  return runInImportContext(() => context.with(UNTRACED_CONTEXT, callback));
}
