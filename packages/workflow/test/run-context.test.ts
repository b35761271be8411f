// What a run takes from its surroundings, and what its stream does when nobody keeps up.
import { setImmediate } from 'node:timers/promises';
import { setDefaultSink } from '@spanloom/sink/util';
import { recordingSink } from '@spanloom/testing';
import { executor, forEach, from, workflow, type RunEvent } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test } from 'vitest';
import { collectEvents, createHandlerWorkflow, createIdentityExecutor } from './support/helpers.ts';

test("a run that names no sink takes the enclosing run's, with its content limit, or else the default", async () => {
  const [own, fallback] = [recordingSink(), recordingSink()];
  const limits: unknown[] = [];
  const inner = createHandlerWorkflow('inner', () => 0);
  const outer = createHandlerWorkflow('outer', () => inner.run(0).then(() => 0));
  setDefaultSink(fallback);
  onTestFinished(() => setDefaultSink(undefined));
  const telemetry = {
    start: (spec: any) => (spec.operation === 'workflow.run' && limits.push(spec.maxContent), own.start(spec)),
  };
  await outer.run(0, { telemetry, content: 'hidden' });
  expect([limits, fallback.spans]).toEqual([['hidden', 'hidden'], []]);
  await outer.run(0);
  expect(fallback.named('workflow.run')).toHaveLength(2);
});

test('the events from inside a forEach item have the index of the innermost item', async () => {
  const emitting = executor('emitting', (text: string, ctx) => ctx.emit(text));
  const batch = forEach(forEach(createHandlerWorkflow('item', (text, ctx) => ctx.run('child', emitting, text))));
  const events = await collectEvents(workflow('w', { start: batch, output: batch }).stream([['a'], ['b', 'c']]));
  const indexes = events.flatMap((event) => (event.type === 'custom' ? [[event.data, event.itemIndex]] : []));
  expect(Object.fromEntries(indexes)).toEqual({ a: 0, b: 0, c: 1 });
  expect(events[0]).not.toHaveProperty('itemIndex');
});

test('the definition of a huge graph is valid JSON that is marked as truncated', () => {
  const telemetry = recordingSink();
  const steps = Array.from({ length: 500 }, (_, index) => createIdentityExecutor(`step-${index}`));
  const edges = steps.slice(1).map((step, index) => from(steps[index]!).to(step));
  workflow('w', { start: steps[0]!, edges, output: steps.at(-1)!, telemetry });
  const json = telemetry.spans[0]!.attributes['workflow.definition'] as string;
  expect(json.length).toBeLessThan(65_536);
  expect(JSON.parse(json)).toMatchObject({ truncated: true, executors: { 'step-100': { id: 'step-100' } } });
});

describe('a stream with many events', () => {
  const EVENT_COUNT = 250_000;
  const createEmitter = (shouldYield: boolean) =>
    createHandlerWorkflow('w', async (_, { emit }) => {
      await setImmediate();
      for (let index = 0; index < EVENT_COUNT; index++) {
        emit(index);
        if (shouldYield && index % 1000 === 0) await setImmediate();
      }
    });
  const countCustom = (events: RunEvent[]) => events.filter(({ type }) => type === 'custom').length;

  test('gives all of a synchronous burst to a reader that keeps up', async () => {
    expect(countCustom(await collectEvents(createEmitter(false).stream(0)))).toBe(EVENT_COUNT);
  });

  test.for([false, true])(
    'keeps only the newest for a stalled reader, and counts the rest (yielding: %s)',
    async (shouldYield) => {
      const stream = createEmitter(shouldYield).stream(0);
      await stream[Symbol.asyncIterator]().next();
      await stream.result;
      await setImmediate();
      const [overflow, ...events] = await collectEvents(stream);
      expect(events.length).toBeLessThanOrEqual(20_000);
      // The lost events include `executor-start`.
      expect(overflow).toMatchObject({ type: 'overflow', lost: EVENT_COUNT - countCustom(events) + 1 });
      expect(events.at(-1)).toMatchObject({ type: 'run-end' });
    },
  );
});
