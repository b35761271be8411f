import { promisify } from 'node:util';
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { decode, partialSuccess, type Signal } from '@spanloom/collector';
import { otlp } from '@spanloom/node';
import { expect, onTestFinished, test } from 'vitest';
import { NO_SCORES, setEnv, createTestTelemetry, emitTrace, warnings } from './support.ts';

const SERVICES = { traces: 'trace.v1.Trace', metrics: 'metrics.v1.Metrics', logs: 'logs.v1.Logs' };
const identity = (bytes: any) => bytes;

async function startGrpcCollector(
  respond: () => number | Uint8Array | { code: number; metadata: Metadata } | undefined = () => undefined,
  limit = 4 * 1024 * 1024,
) {
  const server = new Server({ 'grpc.max_receive_message_length': limit });
  const received: (ReturnType<typeof decode> & { key: unknown })[] = [];
  for (const [signal, service] of Object.entries(SERVICES)) {
    const handle = (call: any, callback: any) => {
      const reply = respond();
      if (typeof reply === 'number') return callback({ code: reply });
      if (reply && 'code' in reply) return callback(reply);
      received.push({ ...decode(signal as Signal, call.request), key: call.metadata.get('x-key')[0] });
      callback(null, Buffer.from(reply ?? []));
    };
    server.register(`/opentelemetry.proto.collector.${service}Service/Export`, handle, identity, identity, 'unary');
  }
  const port = await promisify(server.bindAsync.bind(server))('127.0.0.1:0', ServerCredentials.createInsecure());
  onTestFinished(() => server.forceShutdown());
  return { url: `http://127.0.0.1:${port}`, received, getSpans: () => received.flatMap((each) => each.spans) };
}

/** Creates an error whose `google.rpc.Status` has another detail, and then a `RetryInfo` of `seconds`. */
function createRetryError(code: number, seconds: number) {
  const encodeField = (number, bytes) => Buffer.concat([Buffer.of((number << 3) | 2, bytes.length), bytes]);
  const encodeDetail = (type, value) =>
    encodeField(
      3,
      Buffer.concat([encodeField(1, Buffer.from(`type.googleapis.com/google.rpc.${type}`)), encodeField(2, value)]),
    );
  const details = [
    encodeDetail('QuotaFailure', Buffer.of()),
    encodeDetail('RetryInfo', encodeField(1, Buffer.of(8, seconds))),
  ];
  const metadata = new Metadata();
  metadata.set('grpc-status-details-bin', Buffer.concat([Buffer.of(8, code), ...details]));
  return { code, metadata };
}

test('all three signals arrive over gRPC, configured by the environment', async () => {
  const { url, received, getSpans } = await startGrpcCollector();
  setEnv({
    OTEL_EXPORTER_OTLP_ENDPOINT: new URL(url).host,
    OTEL_EXPORTER_OTLP_INSECURE: 'true',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc',
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-key=k',
  });
  const telemetry = createTestTelemetry();
  telemetry.start({ operation: 'workflow.run' }).event('hello', { level: 'info' });
  expect(await telemetry.shutdown()).toEqual({ delivered: 1, dropped: 0, pending: 0, scores: NO_SCORES, problems: [] });
  expect(getSpans()).toMatchObject([{ name: 'workflow.run' }]);
  expect(received.flatMap((each) => each.logs)).toMatchObject([{ body: 'hello' }]);
  expect(received.flatMap((each) => each.metrics).map((metric) => metric.name)).toContain(
    'spanloom.workflow.run.duration',
  );
  expect(received.map((each) => each.key)).toEqual(['k', 'k', 'k']);
});

test.each(['none', 'gzip'] as const)(
  'retries UNAVAILABLE and splits a request that is too large, with compression %s',
  async (compression) => {
    const replies = [status.UNAVAILABLE, createRetryError(status.RESOURCE_EXHAUSTED, 0)];
    const { url, getSpans } = await startGrpcCollector(() => replies.shift(), 20_000);
    const telemetry = createTestTelemetry({ to: [otlp({ url, protocol: 'grpc', signals: ['traces'], compression })] });
    emitTrace(telemetry, 1_000);
    expect(await telemetry.shutdown()).toMatchObject({ delivered: 1_000, dropped: 0 });
    expect(getSpans()).toHaveLength(1_000);
  },
);

test.each([
  [status.UNAUTHENTICATED, 3, 'key is missing or invalid'],
  [partialSuccess('traces', 1, 'too old'), 1, 'too old'],
])('counts rejected spans (%#)', async (reply, dropped, reason) => {
  const { url } = await startGrpcCollector(() => reply);
  const telemetry = createTestTelemetry({ to: [otlp({ url, protocol: 'grpc' })] });
  emitTrace(telemetry, 3);
  expect(await telemetry.shutdown()).toMatchObject({ delivered: 3 - dropped, dropped });
  expect(warnings).toEqual([expect.stringContaining(reason)]);
});

test.each([
  ['UNAVAILABLE with a RetryInfo of 30 s', createRetryError(status.UNAVAILABLE, 30), { pending: 1 }],
  ['RESOURCE_EXHAUSTED with one', createRetryError(status.RESOURCE_EXHAUSTED, 30), { pending: 1 }],
  ['RESOURCE_EXHAUSTED without one', status.RESOURCE_EXHAUSTED, { dropped: 1 }],
])('%s is followed by no further request', async (_, reply, counts) => {
  let requestCount = 0;
  const { url } = await startGrpcCollector(() => (requestCount++, reply));
  const telemetry = createTestTelemetry({ to: [otlp({ url, protocol: 'grpc', signals: ['traces'] })] });
  emitTrace(telemetry);
  expect(await telemetry.flush({ timeout: 20_000 })).toMatchObject({ delivered: 0, ...counts });
  expect(requestCount).toBe(1);
});

test('check() diagnoses an HTTP request to a gRPC port', async () => {
  const { problems } = await createTestTelemetry({ to: [otlp({ url: (await startGrpcCollector()).url })] }).check();
  expect(problems[0].reason).toContain("protocol: 'grpc'");
});
