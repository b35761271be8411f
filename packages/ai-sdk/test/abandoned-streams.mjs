// Abandons streams in each way, and prints how many spans stay open. It needs --expose-gc.
import { setTimeout } from 'node:timers/promises';
import { createTelemetryIntegration } from '@spanloom/ai-sdk';
import { says, scriptedModel } from '@spanloom/testing';
import { registerTelemetry, streamObject, streamText } from 'ai';

globalThis.AI_SDK_LOG_WARNINGS = false;
const counts = { started: 0, open: 0 };
const ref = { traceId: '1'.repeat(32), spanId: '1'.repeat(16), traceFlags: 1 };
function start() {
  counts.started++;
  counts.open++;
  return { ref, set() {}, event() {}, run: (callback) => callback(), end: () => counts.open-- };
}
registerTelemetry(createTelemetryIntegration({ start }, { idleTimeout: 3_600_000 }));

const createOptions = () => ({ model: scriptedModel([says('word '.repeat(40))]), prompt: 'Hi' });

async function waitUntilOpen(count) {
  for (let attempt = 0; attempt < 200 && counts.open > count; attempt++) {
    await setTimeout(100);
    globalThis.gc();
  }
}

async function abandonStreams() {
  for (let index = 0; index < 200; index++) {
    streamText(createOptions());
    streamObject({ ...createOptions(), output: 'no-schema' });
    await streamText(createOptions()).textStream.getReader().read();
  }
  await waitUntilOpen(0);
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const heapAfterWarmUp = await abandonStreams();
const heapGrowthBytes = (await abandonStreams()) - heapAfterWarmUp;
const collected = { ...counts };

globalThis.retainedResults = Array.from({ length: 1200 }, () => streamText(createOptions()));
await setTimeout(0);
await waitUntilOpen(2 * 1000);
console.log(JSON.stringify({ collected, heapGrowthBytes, retained: counts }));
