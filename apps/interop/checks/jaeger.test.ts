import { join } from 'node:path';
import { decode, startCollector, type ReceivedSpan } from '@spanloom/collector';
import { outline } from '@spanloom/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDemoRunner } from '../harness/demo.ts';
import { APP_DIRECTORY, buildGoModule } from '../harness/install.ts';
import { findOrphans } from '../harness/receiver.ts';
import { findFreePort, startServer, type Server } from '../harness/processes.ts';

const ports = {
  QUERY_PORT: `${await findFreePort()}`,
  GRPC_PORT: `${await findFreePort()}`,
  HTTP_PORT: `${await findFreePort()}`,
};
const apiUrl = `http://127.0.0.1:${ports.QUERY_PORT}/api`;
let jaeger: Server | undefined;

beforeAll(async () => {
  const program = await buildGoModule('jaeger', 'github.com/jaegertracing/jaeger/cmd/jaeger', 'v1.75.0');
  const env = { ...ports, OTEL_TRACES_SAMPLER: 'always_off' };
  jaeger = await startServer(
    program,
    ['--config', join(APP_DIRECTORY, 'harness/jaeger.yaml')],
    `${apiUrl}/v3/services`,
    { env },
  );
});
afterAll(() => jaeger?.stop());

/** Runs the bundled tickets, and then approves their refund in another process. Returns the stderr of both. */
async function runDemo(env: Record<string, string>) {
  const demo = createDemoRunner(env);
  return (await demo()).stderr + (await demo('approve')).stderr;
}

async function fetchSpans(service: string) {
  const query = new URLSearchParams({
    'query.service_name': service,
    'query.start_time_min': new Date(Date.now() - 3_600_000).toISOString(),
    'query.start_time_max': new Date(Date.now() + 60_000).toISOString(),
    'query.num_traces': '100',
  });
  const { result, error } = (await (await fetch(`${apiUrl}/v3/traces?${query.toString()}`)).json()) as Record<
    string,
    object
  >;
  expect(error).toBeUndefined();
  return decode('traces', Buffer.from(JSON.stringify(result)), 'json').spans;
}

const getAttributeKeys = (attributes: object) =>
  Object.keys(attributes)
    .filter((key) => key !== '@jaeger@warnings')
    .toSorted();

/** Returns the parts of the spans that are equal in any two runs of the demo. */
const describeSpans = (spans: ReceivedSpan[]) => ({
  tree: outline(spans.toSorted((a, b) => Number(a.start - b.start)))
    .split('\n')
    .toSorted(),
  spans: spans
    .map(({ name, kind, status, attributes, events }) =>
      JSON.stringify([name, kind, status, getAttributeKeys(attributes), events.map((event) => event.name).toSorted()]),
    )
    .toSorted(),
});

test.each([
  ['grpc', ports.GRPC_PORT],
  ['http/protobuf', ports.HTTP_PORT],
  ['http/json', ports.HTTP_PORT],
])("Jaeger returns the demo's complete traces after an export over %s", async (protocol, port) => {
  await using collector = await startCollector();
  await runDemo({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });

  const stderr = await runDemo({
    OTEL_SERVICE_NAME: protocol,
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_METRICS_EXPORTER: 'none',
    OTEL_LOGS_EXPORTER: 'none',
  });
  expect(stderr).not.toContain('spanloom:');
  const spans = await fetchSpans(protocol);
  expect(describeSpans(spans)).toEqual(describeSpans(collector.spans()));
  expect(findOrphans(spans)).toEqual([]);
  expect(outline(spans)).toMatch(/executor\.process brief <- \w+, \w+, \w+/);
  expect(outline(spans)).not.toMatch(/<- .*\?/);

  // The API of Jaeger's UI, which warns of a missing parent, a repeated id or a child outside its
  // parent's time range. A resumed run is such a child.
  const response = await fetch(`${apiUrl}/traces?service=${encodeURIComponent(protocol)}&limit=100`);
  const { data } = (await response.json()) as { data: { spans: { spanID: string; warnings: string[] | null }[] }[] };
  const uiSpans = data.flatMap((trace) => trace.spans);
  expect(uiSpans).toHaveLength(spans.length);
  const resumed = spans.find((span) => span.name === 'workflow.run' && span.parentSpanId)!;
  const warnings = uiSpans.flatMap(({ spanID, warnings: spanWarnings }) =>
    (spanWarnings ?? []).filter(
      (text) => !(spanID === resumed.spanId && text.startsWith('clock skew adjustment disabled')),
    ),
  );
  expect(warnings).toEqual([]);
});

test.each([
  ['grpc', ports.GRPC_PORT],
  ['http/protobuf', ports.HTTP_PORT],
])(
  'over %s, no span is lost when Jaeger rejects the other signals, and the warning names the fix',
  async (protocol, port) => {
    const service = `all signals by ${protocol}`;
    const env = { OTEL_SERVICE_NAME: service, OTEL_EXPORTER_OTLP_PROTOCOL: protocol };
    const { stderr } = await createDemoRunner({ ...env, OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}` })();
    expect(stderr).toContain('signals');
    const spans = await fetchSpans(service);
    expect(spans.filter((span) => span.name === 'workflow.run')).toHaveLength(5);
    expect(findOrphans(spans)).toEqual([]);
  },
);
