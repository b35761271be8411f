import { randomBytes } from 'node:crypto';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startStudio, type StudioOptions } from '@spanloom/studio';
import { onTestFinished } from 'vitest';

export const EPOCH = Date.UTC(2027, 0, 1);

function toAnyValue(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toAnyValue) } };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  return typeof value === 'boolean' ? { boolValue: value } : { stringValue: value };
}

export const toKeyValues = (attributes: object) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: toAnyValue(value) }));

export const toUnixNanos = (offset: number) => `${EPOCH + offset}000000`;

interface SpanOptions {
  parent?: string;
  links?: string[];
  /** The start and end in ms after `EPOCH`. By default, each span takes the next millisecond. */
  at?: [number, number];
  failed?: boolean;
  id?: string;
}

/** Builds one trace in OTLP/JSON. */
export class Trace {
  readonly id = randomBytes(16).toString('hex');
  readonly spans: any[] = [];

  addSpan(name: string, attributes: object = {}, options: SpanOptions = {}): string {
    const { id = createSpanId(), at = [this.spans.length, this.spans.length + 1] } = options;
    this.spans.push({
      traceId: this.id,
      spanId: id,
      parentSpanId: options.parent,
      name,
      startTimeUnixNano: toUnixNanos(at[0]),
      endTimeUnixNano: toUnixNanos(at[1]),
      attributes: toKeyValues(attributes),
      links: options.links?.map((link) => ({ traceId: this.id, spanId: link })),
      status: options.failed ? { code: 2 } : {},
    });
    return id;
  }

  toJSON() {
    return createExportRequest(this.spans);
  }
}

export const createSpanId = () => randomBytes(8).toString('hex');

export const createExportRequest = (spans: unknown[]) => ({
  resourceSpans: [{ resource: { attributes: toKeyValues({ 'service.name': 'desk' }) }, scopeSpans: [{ spans }] }],
});

export const createLogRequest = (...logRecords: object[]) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

export function createScoreRequest(
  trace: Trace,
  spanId: string,
  name: string,
  value: unknown,
  time = 0,
  comment?: string,
) {
  const attributes = {
    'gen_ai.evaluation.name': name,
    'spanloom.score.type': typeof value === 'string' ? 'label' : typeof value,
    ...(typeof value === 'string'
      ? { 'gen_ai.evaluation.score.label': value }
      : { 'gen_ai.evaluation.score.value': Number(value) }),
    ...(comment && { 'gen_ai.evaluation.explanation': comment }),
  };
  const fields = { eventName: 'gen_ai.evaluation.result', timeUnixNano: toUnixNanos(time) };
  return createLogRequest({ traceId: trace.id, spanId, ...fields, attributes: toKeyValues(attributes) });
}

/** Returns the records that say that `spans` are still open, 2 s after each started. */
export const createRunningRequest = (spans: any[]) =>
  createLogRequest(
    ...spans.map(({ traceId, spanId, parentSpanId, name, startTimeUnixNano, attributes }) => {
      const start = Number(startTimeUnixNano.slice(0, -6));
      const fields = {
        'spanloom.span.name': name,
        'spanloom.span.start_time_ms': start,
        ...(parentSpanId && { 'spanloom.span.parent_id': parentSpanId }),
      };
      const record = { eventName: 'spanloom.span.running', timeUnixNano: toUnixNanos(start - EPOCH + 2000) };
      return { traceId, spanId, ...record, attributes: [...attributes, ...toKeyValues(fields)] };
    }),
  );

export function createTempPath(name: string) {
  const directory = mkdtempSync(join(tmpdir(), 'studio-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return join(directory, name);
}

export const BIN = fileURLToPath(new URL('../bin/spanloom-studio.js', import.meta.url));

export const runCommand = (...args: string[]) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8' });

/** Starts a Studio that closes when the test finishes. */
export async function startTestStudio(options: StudioOptions = {}) {
  const { url, close } = await startStudio({ port: 0, ...options });
  onTestFinished(close);
  const getApi = async (path: string): Promise<any> => (await fetch(`${url}/api/${path}`)).json();
  const postBody = (path: string, body: string | Uint8Array, headers: object = {}) =>
    fetch(url + path, { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } });
  async function sendOtlp(...requests: object[]) {
    for (const exportRequest of requests) {
      const response = await postBody(
        'resourceLogs' in exportRequest ? '/v1/logs' : '/v1/traces',
        JSON.stringify(exportRequest),
      );
      if (!response.ok) throw new Error(await response.text());
    }
  }
  const listRuns = async (query = ''): Promise<any[]> => (await getApi(`runs?${query}`)).runs;
  return { url, close, getApi, postBody, sendOtlp, listRuns };
}

/** Formats a graph with one line per step, followed by one line per edge. */
export function formatGraph(graph: any, indent = ''): string {
  const steps = graph.steps.map((step: any) => {
    const line = `${indent}${step.id}: ${step.why ?? step.state}${step.count > 1 ? ` ×${step.count}` : ''}`;
    return step.graph ? `${line}\n${formatGraph(step.graph, `${indent}  `)}` : line;
  });
  const edges = graph.edges.map((edge: any) => {
    const statuses = Object.entries(edge.statuses).map(([status, messageCount]) =>
      messageCount === 1 ? status : `${status} ×${Number(messageCount)}`,
    );
    return `${indent}${edge.source} > ${edge.target}: ${statuses.join(', ') || 'none'}`;
  });
  return [...steps, ...edges].join('\n');
}
