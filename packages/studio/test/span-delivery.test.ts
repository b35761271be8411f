// What Studio shows does not depend on how an exporter batches, orders, repeats or encodes spans.
import { existsSync, rmSync, statSync } from 'node:fs';
import * as fc from 'fast-check';
import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import {
  Trace,
  createExportRequest,
  createRunningRequest,
  createTempPath,
  startTestStudio,
  toKeyValues,
} from './support.ts';

/** Two runs in one trace. Both have the text "shared", and each step has a word of its own. */
function createTwoRunTrace(stepCount: number, fillerLength: number) {
  const trace = new Trace();
  const parent = trace.addSpan('POST /orders', {}, { at: [0, 1000] });
  for (const [runIndex, name] of ['first', 'second'].entries()) {
    const start = 1 + runIndex * 400;
    const run = trace.addSpan('workflow.run', { 'workflow.id': name }, { parent, at: [start, start + 300] });
    for (let index = 0; index < stepCount; index++) {
      const attributes = { note: `${name}${index}`, common: 'shared', filler: '.'.repeat(fillerLength) };
      const at: [number, number] = [start + index + 1, start + index + 2];
      trace.addSpan(`executor.process step${index}`, attributes, { parent: run, at });
    }
  }
  return trace;
}

test('any overlapping batches and running records give the same runs, spans and matches', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const batch = fc.record({ isRunning: fc.boolean(), indexes: fc.array(fc.nat(), { maxLength: 120, size: 'max' }) });
  const stepCounts = fc.constantFrom(1, 5, 70);
  await fc.assert(
    fc.asyncProperty(
      stepCounts,
      fc.constantFrom(0, 5000),
      fc.array(batch),
      async (stepCount, fillerLength, batches) => {
        const trace = createTwoRunTrace(stepCount, fillerLength);
        const unsent = new Set(trace.spans);
        for (const { isRunning, indexes } of batches) {
          const spans = indexes.map((index) => trace.spans[index % trace.spans.length]);
          await sendOtlp(isRunning ? createRunningRequest(spans) : createExportRequest(spans));
          if (!isRunning) for (const span of spans) unsent.delete(span);
        }
        await sendOtlp(createExportRequest([...unsent]));

        const runs = await listRuns(`q=shared+${trace.id}`);
        expect(runs).toMatchObject(
          ['second', 'first'].map((name) => ({ name, outcome: 'completed', spans: stepCount + 2 })),
        );
        const { spans } = await getApi(`runs/${runs[0].id}`);
        expect(spans.slice(2).map(({ subject, outcome }: any) => outcome ?? subject)).toEqual(
          Array.from({ length: stepCount }, (_, index) => `step${index}`),
        );
        const [{ spanId }, word] = [trace.spans.at(-1), `second${stepCount - 1}`];
        expect(await listRuns(`q=${word}+${trace.id}`)).toMatchObject([{ name: 'second', matches: [{ spanId }, {}] }]);
        expect(await getApi(`spans/${trace.id}/${spanId}`)).toMatchObject({
          attributes: { note: word, filler: '.'.repeat(fillerLength) },
          resource: { 'service.name': 'desk' },
        });
      },
    ),
    { seed: 19, numRuns: 25 },
  );
});

test('a span that arrives again replaces the stored one, and its neighbors remain', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = createTwoRunTrace(2, 0);
  await sendOtlp(trace, createExportRequest([{ ...trace.spans.at(-1), name: 'executor.process new', attributes: [] }]));
  const countMatches = async (word: string) => (await listRuns(`q=${word}`)).length;
  expect(await Promise.all(['second0', 'second1', 'new'].map(countMatches))).toEqual([1, 0, 1]);
});

test('spans with equal times have the same order however they arrive', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan('workflow.run', {}, { at: [0, 9] });
  for (const id of ['c', 'a', 'b']) trace.addSpan(id, {}, { parent, id: id.repeat(16), at: [1, 2] });
  await sendOtlp(trace, createExportRequest([trace.spans.at(-1)]));
  expect((await getApi(`runs/${trace.id}`)).spans.map(({ name }: any) => name)).toEqual([
    'workflow.run',
    'a',
    'b',
    'c',
  ]);
});

test('spans that arrive one by one do not each store their resource', async () => {
  const db = createTempPath('studio.db');
  const { sendOtlp, close } = await startTestStudio({ db });
  const resource = { attributes: toKeyValues({ 'process.command_args': 'x'.repeat(4000) }) };
  for (const span of createTwoRunTrace(70, 0).spans)
    await sendOtlp({ resourceSpans: [{ resource, scopeSpans: [{ spans: [span] }] }] });
  await close();
  expect(statSync(db).size).toBeLessThan(140 * 4000);
});

const TRACES_TYPE = protobuf
  .parse(
    `syntax = "proto3";
     message Traces { repeated ResourceSpans resourceSpans = 1; }
     message ResourceSpans { repeated ScopeSpans scopeSpans = 2; }
     message ScopeSpans { repeated Span spans = 2; }
     message Span { bytes traceId = 1; bytes spanId = 2; fixed64 startTimeUnixNano = 7; repeated Pair attributes = 9; }
     message Pair { string key = 1; Value value = 2; }
     message Value { optional string stringValue = 1; }`,
  )
  .root.lookupType('Traces');

test('similar and repeated protobuf strings keep their values', async () => {
  const { postBody, getApi } = await startTestStudio();
  const string = fc.string({ unit: fc.constantFrom('a', 'B', 'b', 'Ã', '©', 'é', '\0'), maxLength: 70 });
  const values = [
    ...(await fc.sample(string, { seed: 19, numRuns: 5000 })),
    ...[63, 64, 65, 200].map((n) => 'a'.repeat(n)),
  ];
  const entries = [...values, ...values].map((value, index) => [`key${index}`, value]);
  const attributes = entries.map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const span = { traceId: Buffer.alloc(16, 1), spanId: Buffer.alloc(8, 1), startTimeUnixNano: 1e9, attributes };
  const body = TRACES_TYPE.encode({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }).finish();
  await postBody('/v1/traces', body, { 'content-type': 'application/x-protobuf' });
  const stored = await getApi(`spans/${'01'.repeat(16)}/${'01'.repeat(8)}`);
  expect(stored.attributes).toEqual(Object.fromEntries(entries));
});

const createLargeRequest = () =>
  createExportRequest(Array.from({ length: 20 }, () => createTwoRunTrace(70, 0).spans).flat());

test('after many spans, closing leaves one file that has them all', async () => {
  const db = createTempPath('a #1 100%.db');
  const { sendOtlp, close } = await startTestStudio({ db });
  await sendOtlp(createLargeRequest(), createLargeRequest(), createLargeRequest());
  await close();
  expect(existsSync(`${db}-wal`)).toBe(false);
  expect(await (await startTestStudio({ db })).listRuns()).toHaveLength(120);
});

test('a database that is deleted while Studio runs is not created again', async () => {
  const db = createTempPath('studio.db');
  const { sendOtlp, close } = await startTestStudio({ db });
  rmSync(db);
  for (let index = 0; index < 4; index++) await sendOtlp(createLargeRequest());
  await close();
  expect(existsSync(db)).toBe(false);
});
