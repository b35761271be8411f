import { recordingSink } from '@spanloom/testing';
import { memoryStore, RunError, type RunResult } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDelay, createParameters, delayPatterns, graphSeeds } from './support/arbitraries.ts';
import { createAnswer, createRandomGraph, FIRST_TOKEN } from './support/random-graph.ts';
import { crashAfterWrites } from './support/stores.ts';

async function getOutcome(running: Promise<RunResult<unknown>>) {
  try {
    const { status, outputs, dropped } = await running;
    return { status, outputs, dropped };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { status: 'failed', code: error.code };
  }
}

test("a run's result does not depend on timing or on tracing", async () => {
  const seenOutcomes = new Set<string>();
  await fc.assert(
    fc.asyncProperty(graphSeeds, delayPatterns, async (seed, tickCounts) => {
      const expected = await getOutcome(createRandomGraph(seed, { failures: true }).run(FIRST_TOKEN));
      const telemetry = recordingSink();
      const slow = createRandomGraph(seed, { failures: true, delay: createDelay(tickCounts) });
      // The first of two failures in one step fails the run, so the error code may depend on timing.
      const { code: _, ...expectedWithoutCode } = expected;
      expect(await getOutcome(slow.run(FIRST_TOKEN, { telemetry }))).toMatchObject(expectedWithoutCode);
      expect(await getOutcome(slow.stream(FIRST_TOKEN).result)).toMatchObject(expectedWithoutCode);
      expect(telemetry.faults()).toEqual([]);
      seenOutcomes.add(expected.code ?? expected.status);
    }),
    createParameters(300),
  );
  const expectedOutcomes = ['completed', 'no-output', 'executor_failed', 'join_overrun', 'join_source_skipped'];
  expect([...seenOutcomes]).toEqual(expect.arrayContaining(expectedOutcomes));
});

test('an abort at any point ends every span once, and is not recorded as an error', async () => {
  await fc.assert(
    fc.asyncProperty(graphSeeds, delayPatterns, fc.nat(12), async (seed, tickCounts, abortAt) => {
      const [telemetry, controller, wait] = [recordingSink(), new AbortController(), createDelay(tickCounts)];
      let delayCount = 0;
      const delay = () => (delayCount++ === abortAt && controller.abort('stop'), wait());
      const outcome = await createRandomGraph(seed, { delay })
        .run(FIRST_TOKEN, { telemetry, signal: controller.signal })
        .catch((error: unknown) => error);
      expect(telemetry.faults()).toEqual([]);
      if (!controller.signal.aborted) return;
      expect(outcome).toBe('stop');
      expect(telemetry.named('workflow.run')[0]!.attributes['spanloom.outcome']).toBe('cancelled');
      expect(telemetry.spans.filter(({ failure }) => failure?.error === 'stop')).toEqual([]);
    }),
    createParameters(200),
  );
});

test('a run that is restored after every checkpoint returns the same result, and repeats no recorded effect', async () => {
  let restoreCount = 0;
  await fc.assert(
    fc.asyncProperty(graphSeeds, delayPatterns, async (seed, tickCounts) => {
      const expected = await getOutcome(createRandomGraph(seed).run(FIRST_TOKEN, { runId: 'run' }));
      const store = memoryStore();
      const telemetry = recordingSink();
      const saved = new Set<string>();
      let outcome;
      for (let restoreIndex = 0; !outcome; restoreIndex++, restoreCount++) {
        const faultyStore = crashAfterWrites(2, store);
        const flow = createRandomGraph(seed, {
          delay: createDelay(tickCounts),
          onEffect: (key) => expect(saved.has(key)).toBe(false),
          onRecorded: (key) => saved.add(key),
        });
        const options = { store: faultyStore.store, telemetry };
        const running = restoreIndex
          ? flow.resume('run', {}, options)
          : flow.run(FIRST_TOKEN, { ...options, runId: 'run' });
        const attemptOutcome = await getOutcome(running);
        if (!faultyStore.hasFailed) outcome = attemptOutcome;
        expect(restoreIndex).toBeLessThan(5000);
      }
      expect(outcome).toEqual(expected);
      expect(telemetry.faults()).toEqual([]);
    }),
    createParameters(60),
  );
  expect(restoreCount).toBeGreaterThan(400);
});

test('a run whose requests are answered one at a time executes each effect once, in one complete trace', async () => {
  let resumeCount = 0;
  await fc.assert(
    fc.asyncProperty(graphSeeds, async (seed) => {
      const runWithDelay = async (delay?: () => Promise<void>) => {
        const [store, telemetry, effects] = [memoryStore(), recordingSink(), [] as string[]];
        const createGraph = () =>
          createRandomGraph(seed, { pauses: true, onEffect: (key) => effects.push(key), ...(delay && { delay }) });
        async function runAndAnswerRequests() {
          let result = await createGraph().run(FIRST_TOKEN, { store, telemetry, runId: 'run' });
          for (; result.status === 'paused'; resumeCount++) {
            const { id, payload } = result.requests.at(-1)!;
            result = await createGraph().resume('run', { [id]: createAnswer(payload) }, { store, telemetry });
          }
          return result;
        }
        const attemptOutcome = await getOutcome(runAndAnswerRequests());
        expect(attemptOutcome.code).not.toBe('executor_failed');
        expect(new Set(effects).size).toBe(effects.length);
        expect(telemetry.faults()).toEqual([]);
        expect(new Set(telemetry.named('workflow.run').map(({ traceId }) => traceId)).size).toBe(1);
        return attemptOutcome;
      };
      expect(await runWithDelay(createDelay([2, 0, 1, 3, 0]))).toEqual(await runWithDelay());
    }),
    createParameters(60),
  );
  expect(resumeCount).toBeGreaterThan(200);
});
