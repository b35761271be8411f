import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startCollector, type CollectorOptions } from '@spanloom/collector';
import { createTelemetry, type Telemetry, type TelemetryOptions } from '@spanloom/node';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';

export const NO_SCORES = { delivered: 0, dropped: 0, pending: 0 };

export const warnings: string[] = [];

beforeEach(() => {
  warnings.length = 0;
  vi.spyOn(console, 'warn').mockImplementation((text) => void warnings.push(text));
  for (const name of Object.keys(process.env)) if (name.startsWith('OTEL_')) vi.stubEnv(name, undefined);
});

afterEach(() => {
  vi.unstubAllEnvs();
});

export function setEnv(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

export async function startTestCollector(options?: CollectorOptions) {
  const collector = await startCollector(options);
  onTestFinished(() => collector.close());
  return collector;
}

/** Returns the URL of a collector that refuses connections until `start` is called. */
export async function reserveCollector() {
  const collector = await startCollector();
  await collector.close();
  return { url: collector.url, start: () => startTestCollector({ port: collector.port }) };
}

export function createTestTelemetry(options?: TelemetryOptions) {
  const telemetry = createTelemetry({ flushOnExit: false, ...options });
  onTestFinished(async () => {
    await telemetry.shutdown({ timeout: 0 });
  });
  return telemetry;
}

/** Emits one trace of `spanCount` spans, including the root, and returns the root's ref. */
export function emitTrace(telemetry: Telemetry, spanCount = 1, getAttributes = (_index: number) => ({})) {
  const root = telemetry.start({ operation: 'workflow.run', attributes: { 'workflow.id': 'w' } });
  for (let index = 1; index < spanCount; index++) {
    telemetry.start({ operation: 'step', parent: root.ref, attributes: { index, ...getAttributes(index) } }).end();
  }
  root.end();
  return root.ref;
}

/** Returns the names of the spans whose parent is not among `spans`. */
export function findOrphans(spans) {
  const spanIds = new Set([undefined, ...spans.map((span) => span.spanId)]);
  return spans.filter((span) => !spanIds.has(span.parentSpanId)).map((span) => span.name);
}

export const waitUntil = <T>(assertion: () => T) => vi.waitFor(assertion, { timeout: 15_000, interval: 20 });

export const getFixturePath = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export function spawnNode(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  return { child, output, exited };
}
