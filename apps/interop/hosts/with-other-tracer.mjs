// Serves one request with Spanloom and another tracer in the process, and prints the result as JSON.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { tracers } from './tracers.mjs';

const { name, first, mode, ignoresExports, urls } = JSON.parse(process.argv[2]);

const getOtelGlobals = () => ({ ...globalThis[Symbol.for('opentelemetry.js.api.1')] });
let otherTracer, telemetry, replaced;

async function startOtherTracer() {
  otherTracer = await tracers[name](urls.other, ignoresExports && urls.spanloom);
}

async function startSpanloom() {
  const before = getOtelGlobals();
  if (mode === 'otelSink') {
    telemetry = (await import('@spanloom/otel')).otelSink();
  } else {
    const { createTelemetry, otlp } = await import('@spanloom/node');
    telemetry = createTelemetry({ to: [otlp({ url: urls.spanloom })], register: mode === 'register' });
  }
  replaced = Object.keys(before).filter((key) => getOtelGlobals()[key] !== before[key]);
}

for (const start of first === 'other tracer' ? [startOtherTracer, startSpanloom] : [startSpanloom, startOtherTracer])
  await start();

// Instrumentation patches a module as it is required.
const http = createRequire(import.meta.url)('node:http');
const { createDesk, pauseAndResume } = await import('./desk.mjs');

const flow = createDesk(async () => {
  await otherTracer.withSpan('query', async () => {});
  await text((await once(http.get(`${urls.orders}/by-http`), 'response'))[0]);
  return (await fetch(`${urls.orders}/by-fetch`)).text();
});

const server = http.createServer(async (_, response) => {
  const output = await otherTracer.withSpan('handler', async () => {
    const result = await pauseAndResume(flow, telemetry);
    await telemetry.flush?.();
    return result;
  });
  response.end(output);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

// A raw socket, so that no tracer instruments the client side of this request.
const socket = connect(server.address().port, '127.0.0.1');
socket.write('GET /ask HTTP/1.0\r\n\r\n');
const output = (await text(socket)).split('\r\n\r\n')[1];
await once(server.close(), 'close');

await telemetry.flush?.();
const report = await telemetry.shutdown?.();
await otherTracer.flush();
console.log(JSON.stringify({ output, replaced, report }));
