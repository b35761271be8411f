// Runs the desk under a NodeSDK tracer that throws whenever it receives a link.
import { trace } from '@opentelemetry/api';
import { otelSink } from '@spanloom/otel';
import { createDesk, pauseAndResume } from './desk.mjs';
import { startNodeSdk } from './tracers.mjs';

const host = startNodeSdk(process.argv[2]);

let rejectionCount = 0;
function rejectLink() {
  rejectionCount++;
  throw new Error('Links are not supported.');
}

function startSpan(name, options, context) {
  if (options?.links?.length) rejectLink();
  const span = trace.getTracer('host').startSpan(name, options, context);
  return Object.assign(span, { addLink: rejectLink, addLinks: rejectLink });
}

const telemetry = otelSink({ tracerProvider: { getTracer: () => ({ startSpan }) } });
const output = await pauseAndResume(
  createDesk(() => 'found'),
  telemetry,
);
await host.flush();
console.log(JSON.stringify({ output, rejectionCount }));
