import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { startCollector } from '@spanloom/collector';
import { consoleTree, createTelemetry, otlp } from '@spanloom/node';
import { onTestFinished } from 'vitest';
import { vendors } from './support.ts';

const DESTINATIONS = {
  protobuf: (url) => otlp({ url }),
  json: (url) => otlp({ url, protocol: 'http/json' }),
  langfuse: (url) => vendors.langfuse(url, { omit: [], indexedMessages: true }),
  'weave-agents': (url) => vendors.weave(url, { omit: [], indexedMessages: true }),
  'weave-calls': (url) => vendors.weave(url, { omit: [], endpoint: 'calls' }),
  datadog: (url) => vendors.datadog(url, { omit: [], logs: true }),
};

export const BACKENDS = [...Object.keys(DESTINATIONS), 'console'];

/** Runs `callback` with a telemetry that has every kind of destination, none of which omits a span. */
export async function exportToAllBackends(callback, options = {}) {
  await using collector = await startCollector();
  let printed = '';
  const to = Object.entries(DESTINATIONS).map(([name, create]) => create(`${collector.url}/${name}`));
  const tree = consoleTree({ omit: [], write: (text) => void (printed += text) });
  await using telemetry = createTelemetry({ to: [...to, tree], flushOnExit: false, ...options });
  const result = await callback(telemetry, collector);
  const report = await telemetry.shutdown();
  if (report.problems.length > 0) throw new Error(JSON.stringify(report));

  const getRequests = (name) => collector.requests.filter(({ path }) => path.startsWith(`/${name}/`));
  const getSentText = (name) => getRequests(name).map(({ headers, body }) => JSON.stringify(headers) + body.toString());
  const spans = getRequests('protobuf').flatMap((request) => request.spans);
  return {
    result,
    spans,
    logs: getRequests('protobuf').flatMap((request) => request.logs),
    findSpan: (name): any => spans.find((span) => span.name === name),
    /** Returns the backends that received `text`, in a trace, a metric, a log or a header. */
    findBackends: (text) =>
      BACKENDS.filter((name) => (name === 'console' ? printed : getSentText(name).join()).includes(text)),
  };
}

export interface ProviderResponse {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

/** Creates a model of the AI SDK's real provider, whose loopback server sends one response to every request. */
export async function startProviderModel({ status = 200, headers, body }: ProviderResponse, settings = (_url) => ({})) {
  const server = createServer((request, response) => {
    const isText = typeof body === 'string';
    request.resume().on('end', () => {
      response.writeHead(status, { 'content-type': isText ? 'text/event-stream' : 'application/json', ...headers });
      response.end(isText ? body : JSON.stringify(body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return createOpenAICompatible({ name: 'local', baseURL, ...settings(baseURL) })('small');
}
