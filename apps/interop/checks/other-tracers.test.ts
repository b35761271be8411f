import { startCollector } from '@spanloom/collector';
import { beforeAll, describe, expect, test } from 'vitest';
import { installSdk2Application, installSdk3Application } from '../harness/applications.ts';
import { getAncestorNames, findOrphans, startReceiver, type NormalizedSpan } from '../harness/receiver.ts';
import { runCommand } from '../harness/processes.ts';

const OTEL_SDKS = ['NodeSDK 2', 'NodeSDK 3', '@vercel/otel'];
const PROVIDERS = [...OTEL_SDKS, 'Sentry as provider', 'dd-trace as provider'];
const NON_PROVIDERS = ['Sentry', 'dd-trace'];
const DESK_SPAN_COUNT = 22;

let sdk2Directory: string, sdk3Directory: string;
beforeAll(async () => {
  sdk2Directory = await installSdk2Application();
  sdk3Directory = await installSdk3Application();
});

async function serveOneRequest(options: { name: string; first: string; mode: string; ignoresExports?: boolean }) {
  await using spanloom = await startReceiver();
  await using other = await startReceiver();
  await using orders = await startReceiver();
  const urls = { spanloom: spanloom.url, other: other.url, orders: orders.url };
  const cwd = options.name === 'NodeSDK 3' ? sdk3Directory : sdk2Directory;
  const { stdout, stderr } = await runCommand('node', ['with-other-tracer.mjs', JSON.stringify({ ...options, urls })], {
    cwd,
  });
  expect(JSON.parse(stdout)).toMatchObject({ output: 'Shipped. Approved.', replaced: [] });
  return { stderr, spanloom: spanloom.getSpans(), other: other.getSpans() };
}

/**
 * Returns the parent names of the tool's three operations: a span of the other tracer, and an `http` and a `fetch`
 * request.
 */
const getToolOperationParents = (spans: NormalizedSpan[]) =>
  spans
    .filter(({ name, text }) => name === 'query' || /by-(?:http|fetch)/.test(text))
    .map((span) => getAncestorNames(spans, span)[0]);

const findExportSpans = (spans: NormalizedSpan[]) =>
  spans.filter(({ text }) => /\/v1\/(?:traces|metrics|logs)/.test(text));
const findSpan = (spans: NormalizedSpan[], name: string) => spans.find((span) => span.name === name)!;

function expectOneTree(spans: NormalizedSpan[]) {
  expect(findOrphans(spans)).toEqual([]);
  expect(getToolOperationParents(spans)).toEqual(Array(3).fill('execute_tool find_order'));
  const tool = findSpan(spans, 'execute_tool find_order');
  expect(getAncestorNames(spans, tool)).toEqual(
    expect.arrayContaining(['invoke_agent support', 'workflow.run', 'handler']),
  );
  expect(findExportSpans(spans)).toEqual([]);
  expect(spans.map((span) => span.text).join()).not.toContain('A7');
  // Each tracer has its own clock, so this checks only that Spanloom's timestamps were read in the right unit.
  expect(tool.end).toBeGreaterThan(tool.start);
  for (const time of [tool.start, tool.end])
    expect(Math.abs(time - findSpan(spans, 'handler').start)).toBeLessThan(600_000);
}

describe.each(['other tracer', 'spanloom'])('%s first', (first) => {
  test.each([...PROVIDERS, ...NON_PROVIDERS])('createTelemetry leaves the traces of %s intact', async (name) => {
    const { stderr, spanloom, other } = await serveOneRequest({ name, first, mode: 'createTelemetry' });
    expect(stderr).toBe('');
    expect(findOrphans(other)).toEqual([]);
    expect(getToolOperationParents(other)).toEqual(Array(3).fill('handler'));
    expect(findExportSpans(other).filter((span) => span.parentSpanId)).toEqual([]);

    expect(spanloom).toHaveLength(DESK_SPAN_COUNT);
    expect(findOrphans([...spanloom, ...other])).toEqual([]);
    const hostSpanId = PROVIDERS.includes(name) ? findSpan(other, 'handler').spanId : undefined;
    expect(findSpan(spanloom, 'workflow.run').parentSpanId).toBe(hostSpanId);
  });

  test.each(PROVIDERS)('otelSink produces one tree with %s', async (name) => {
    const { stderr, other } = await serveOneRequest({ name, first, mode: 'otelSink' });
    expect(stderr).toBe('');
    expect(other.length).toBeGreaterThan(DESK_SPAN_COUNT);
    expectOneTree(other);
  });

  test.each(NON_PROVIDERS)('register leaves the traces of %s intact', async (name) => {
    const { stderr, spanloom, other } = await serveOneRequest({ name, first, mode: 'register' });
    expect(stderr).toBe('');
    expect([findOrphans(spanloom), findOrphans(other)]).toEqual([[], []]);
    expect(spanloom).toHaveLength(DESK_SPAN_COUNT);
    expect(getToolOperationParents(other)).toEqual(Array(3).fill('handler'));
  });
});

test.each(OTEL_SDKS)("after register, the instrumentation of %s nests under Spanloom's tool span", async (name) => {
  const { spanloom, other } = await serveOneRequest({ name, first: 'spanloom', mode: 'register' });
  expectOneTree(spanloom);
  expect(other).toEqual([]);
});

test.each(['Sentry as provider', 'dd-trace as provider'])('after register, %s has no missing parent', async (name) => {
  const { spanloom, other } = await serveOneRequest({ name, first: 'spanloom', mode: 'register' });
  expect(spanloom).toHaveLength(DESK_SPAN_COUNT);
  expect(other.map((span) => span.name)).toContain('query');
  expect([findOrphans(other), findOrphans([...spanloom, ...other])]).toEqual([[], []]);
});

test.each(PROVIDERS)('register is ignored with a warning if %s has registered a provider', async (name) => {
  const { stderr, spanloom, other } = await serveOneRequest({ name, first: 'other tracer', mode: 'register' });
  expect(stderr).toContain('"register" is ignored');
  expect(spanloom).toHaveLength(DESK_SPAN_COUNT);
  expect(getToolOperationParents(other)).toEqual(Array(3).fill('handler'));
});

test.each(NON_PROVIDERS)('otelSink warns that %s has registered no tracer provider', async (name) => {
  const { stderr, other } = await serveOneRequest({ name, first: 'other tracer', mode: 'otelSink' });
  expect(stderr).toMatch(/no (?:\w+ )?tracer provider/i);
  expect(findOrphans(other)).toEqual([]);
});

test.each(NON_PROVIDERS)("%s can be configured to ignore Spanloom's export requests", async (name) => {
  const { spanloom, other } = await serveOneRequest({
    name,
    first: 'other tracer',
    mode: 'createTelemetry',
    ignoresExports: true,
  });
  expect(spanloom).toHaveLength(DESK_SPAN_COUNT);
  expect(getToolOperationParents(other)).toHaveLength(3);
  expect(findExportSpans(other)).toEqual([]);
});

test('under a host that samples 10% of its requests, a vendor receives every run, each with a root span', async () => {
  await using vendor = await startCollector();
  await using host = await startReceiver();
  const options = { requests: 200, urls: { spanloom: vendor.url, other: host.url } };
  await runCommand('node', ['sampled-host.mjs', JSON.stringify(options)], { cwd: sdk2Directory });

  expect(host.getSpans().length).toBeGreaterThan(0);
  expect(host.getSpans().length).toBeLessThan(60);
  expect(findOrphans(vendor.spans())).toEqual([]);
  const roots = vendor.spans().filter((span) => !span.parentSpanId);
  expect(roots.map((span) => span.name)).toEqual(Array(200).fill('workflow.run desk'));
});

test('a join and a resume keep their spans under a tracer that throws on links', async () => {
  await using host = await startReceiver();
  const { output, rejectionCount } = JSON.parse(
    (await runCommand('node', ['rejecting-links.mjs', host.url], { cwd: sdk2Directory })).stdout,
  );
  expect(output).toBe('Shipped. Approved.');
  expect(rejectionCount).toBeGreaterThan(0);
  expect(host.getSpans()).toHaveLength(DESK_SPAN_COUNT);
  expect(findOrphans(host.getSpans())).toEqual([]);
});
