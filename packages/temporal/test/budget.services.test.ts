import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, workflow } from '@spanloom/workflow';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { getRejection, useLocalWorker } from './support/local-worker.ts';

const deployment = useLocalWorker();

const QUESTIONS = Array<string>(64).fill('Hello');
let callCount: number;
let waitForReply: () => Promise<unknown>;

beforeEach(() => {
  callCount = 0;
  waitForReply = () => sleep(100);
});

/** Each call takes 100 tokens. */
function createAgent(id: string, toolCallCount = 0) {
  const model = scriptedModel(
    async ({ prompt }) => {
      callCount++;
      await waitForReply();
      return prompt.length < 2 * toolCallCount ? calls('look_up') : says('Hi');
    },
    { usage: { inputTokens: 60, outputTokens: 40 } },
  );
  return agent(id, { model, tools: [tool('look_up', { run: () => 'found' })] });
}

function registerBatch(id: string, item: any) {
  const items = forEach(item, { concurrency: 64 });
  return deployment.register(workflow(id, { start: items, output: items }));
}

const batch = registerBatch('one call each', createAgent('brief'));
const longBatch = registerBatch('several calls each', createAgent('thorough', 3));

const split = executor('split', (questions: string[]) => questions);
const halves = ['first', 'second'].map((id) => forEach(createAgent(id), { concurrency: 64 }));
const twoBatches = deployment.register(
  workflow('two batches', { start: split, edges: [from(split).to(...(halves as [any]))], output: halves }),
);

test.for([batch, longBatch, twoBatches])('concurrent jobs make as many calls as one process: $id', async (flow) => {
  const error = await getRejection(deployment.temporal.run<any, any>(flow, QUESTIONS, { budget: { tokens: 500 } }));
  expect(error).toMatchObject({ code: 'budget_exceeded', usage: { modelCalls: 5, totalTokens: 500 } });
  expect(callCount).toBe(5);
});

test('a resume with a higher budget continues from what was spent', async () => {
  const { runId } = await getRejection(
    deployment.temporal.run(batch, QUESTIONS.slice(0, 8), { budget: { tokens: 300 } }),
  );
  const error = await getRejection(deployment.temporal.resume(batch, runId, {}, { budget: { tokens: 600 } }));
  expect([error.code, callCount]).toEqual(['budget_exceeded', 6]);
  const { usage } = await deployment.temporal.resume(batch, runId, {}, { budget: { tokens: Infinity } });
  expect([usage.modelCalls, callCount]).toEqual([8, 8]);
});

test('a call with no price stops all jobs under a cost budget', async () => {
  const error = await getRejection(deployment.temporal.run(batch, QUESTIONS.slice(0, 16), { budget: { cost: 1 } }));
  expect([error.code, callCount]).toEqual(['budget_unknown', 1]);
});

test('the calls after the first run concurrently while the budget has room', async () => {
  const allStarted = Promise.withResolvers<void>();
  waitForReply = async () => {
    if (callCount === 16) allStarted.resolve();
    if (callCount > 1) await allStarted.promise;
  };
  const { usage } = await deployment.temporal.run(batch, QUESTIONS.slice(0, 16), { budget: { tokens: 10_000 } });
  expect(usage.modelCalls).toBe(16);
});
