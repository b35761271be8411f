import { recordingSink } from '@spanloom/testing';
import { executor, forEach, from, join, optional, workflow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { advanceClock, createHandlerWorkflow } from '../support/helpers.ts';
import { Money, MONEY_CODECS } from '../support/money.ts';
import { createAnswers, getPayloads } from '../support/requests.ts';
import { createTestStore, dumpStore } from '../support/stores.ts';

const start = executor('start', (input: unknown) => input);
const end = executor('end', (input: any) => input);
const createRequester = (id: string) => executor(id, (_: unknown, ctx) => ctx.request<string>('ok', id));

describe('a pause', () => {
  test('is not an error, is not retried, and cannot be caught', async () => {
    const [store, telemetry] = [createTestStore(), recordingSink()];
    const effects: string[] = [];
    const flow = createHandlerWorkflow(
      'refund',
      async (_, ctx) => {
        effects.push('attempt');
        const answer = await ctx.request('approve').catch(() => 'swallowed');
        await ctx.once('pay', () => effects.push('pay')).catch(() => {});
        return answer;
      },
      { retry: { attempts: 3, delay: 0 } },
    );
    const paused = await flow.run(1, { store, telemetry });
    expect([paused.status, effects]).toEqual(['paused', ['attempt']]);
    expect(telemetry.spans.filter((span) => span.failure)).toEqual([]);
    expect(telemetry.named('executor.process')[0]!.attributes['spanloom.outcome']).toBe('paused');
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toBe('yes');
    expect(effects).toEqual(['attempt', 'attempt', 'pay']);
  });

  test('requires a store', async () => {
    const flow = createHandlerWorkflow('ask', (_, ctx) => ctx.request('ok'));
    await expect(flow.run(1)).rejects.toMatchObject({ code: 'store_required' });
  });

  test('does not store the context, and resumes with a new one', async () => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('call', async (_, ctx) => (await ctx.request('ok'), ctx.context));
    const paused = await flow.run('the-input', { store, context: { token: 'old-token' } });
    expect(await dumpStore(store)).toContain('the-input');
    expect(await dumpStore(store)).not.toContain('old-token');
    const { output } = await flow.resume(paused.runId, createAnswers(paused, 1), { store, context: { token: 'new' } });
    expect(output).toEqual({ token: 'new' });
  });

  test('of two branches continues for the unanswered one', async () => {
    const store = createTestStore();
    const [legal, finance] = [createRequester('legal'), createRequester('finance')];
    const edges = [from(start).to(legal, finance), join({ legal, finance }).to(end)];
    const flow = workflow('sign', { start, edges, output: end });
    const { runId, requests } = await flow.run(1, { store });
    const partiallyAnswered = await flow.resume(runId, { [requests![0]!.id]: 'L' }, { store });
    expect(partiallyAnswered).toMatchObject({ status: 'paused', requests: [requests![1]] });
    expect((await flow.resume(runId, undefined, { store })).requests).toEqual(partiallyAnswered.requests);
    expect((await flow.resume(runId, createAnswers(partiallyAnswered, 'F'), { store })).output).toEqual({
      legal: 'L',
      finance: 'F',
    });
  });

  test('keeps a join pending whose other source was skipped', async () => {
    const store = createTestStore();
    const [ask, skipped] = [createRequester('ask'), executor('skipped', () => 1)];
    const edges = [
      from(start).to(ask),
      from(start)
        .when(() => false)
        .to(skipped),
      join({ ask, skipped: optional(skipped) }).to(end),
    ];
    const flow = workflow('skip', { start, edges, output: end });
    const paused = await flow.run(1, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual({ ask: 'yes' });
  });

  test('reports concurrent requests together, and later requests in a later pause', async () => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('form', async (_, ctx) => {
      const first = await Promise.all([ctx.request('a', 'a'), ctx.request('b', 'b')]);
      return [...first, await ctx.request('c', 'c')];
    });
    const toUpperCase = (payload: string) => payload.toUpperCase();
    const first = await flow.run(1, { store });
    const second = await flow.resume(first.runId, createAnswers(first, toUpperCase), { store });
    expect([getPayloads(first), getPayloads(second)]).toEqual([['a', 'b'], ['c']]);
    expect((await flow.resume(first.runId, createAnswers(second, toUpperCase), { store })).output).toEqual([
      'A',
      'B',
      'C',
    ]);
  });

  test('in a cycle creates a new request in each iteration', async () => {
    const store = createTestStore();
    const review = executor('review', (_: unknown, ctx) => ctx.request<boolean>('ok', 'the same payload'));
    const edges = [
      from(review)
        .case((ok) => ok, end)
        .otherwise(review),
    ];
    const flow = workflow('review', { start: review, edges, output: end });
    const first = await flow.run(1, { store });
    const second = await flow.resume(first.runId, createAnswers(first, false), { store });
    expect(second.requests![0]!.id).not.toBe(first.requests![0]!.id);
    expect((await flow.resume(first.runId, createAnswers(second, true), { store })).output).toBe(true);
  });

  test("applies a handler's state writes once, when it completes", async () => {
    const store = createTestStore();
    const count = executor('count', async (_: unknown, ctx) => {
      ctx.state.update('count', (before: any) => (before ?? 0) + 1);
      return await ctx.request('ok');
    });
    const read = executor('read', (_: unknown, ctx) => ctx.state.get('count'));
    const flow = workflow('count', { start: count, edges: [from(count).to(read)], output: read });
    const paused = await flow.run(1, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 1), { store })).output).toBe(1);
  });

  test.for(['first', 'second'])(
    'replays the %s step with its original message, although the handler mutated it',
    async (position) => {
      const store = createTestStore();
      const charge = executor('charge', async (order: any, ctx) => {
        order.total += 5;
        await ctx.request('approve', order);
        return order.total;
      });
      const flow =
        position === 'first'
          ? workflow('charge', { start: charge, output: charge })
          : workflow('charge', { start, edges: [from(start).to(charge)], output: charge });
      const paused = await flow.run({ total: 100 }, { store });
      const result = await flow.resume(paused.runId, createAnswers(paused, true), { store });
      expect([getPayloads(result), result.output]).toEqual([undefined, 105]);
    },
  );

  test('replays each forEach item with its original message', async () => {
    const store = createTestStore();
    const each = forEach(executor('charge', (order: any, ctx) => ctx.request('approve', (order.total += 5))));
    const flow = workflow('charge', { start: each, output: each });
    const paused = await flow.run([{ total: 100 }], { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual(['yes']);
  });
});

describe('a nested pause', () => {
  test('propagates from a sub-workflow, whose completed steps do not run again', async () => {
    const store = createTestStore();
    const prepare = vi.fn((input: unknown) => input);
    const [first, ask] = [executor('prepare', prepare), createRequester('ask')];
    const inner = workflow('inner', { start: first, edges: [from(first).to(ask)], output: ask });
    const middle = workflow('middle', { start: inner, output: inner });
    const flow = workflow('outer', { start, edges: [from(start).to(middle), from(middle).to(end)], output: end });
    const paused = await flow.run(1, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toBe('yes');
    expect(prepare).toHaveBeenCalledTimes(1);
  });

  test('does not block the other forEach items, and only the answered item resumes', async () => {
    const store = createTestStore();
    const handled: number[] = [];
    const item = createHandlerWorkflow(
      'item',
      (amount, ctx) => (handled.push(amount), amount > 100 ? ctx.request('ok', amount) : amount),
    );
    const each = forEach(item, { concurrency: 1, onError: 'collect' });
    const flow = workflow('batch', { start: each, output: each });
    const paused = await flow.run([500, 1, 500, 2], { store });
    expect([getPayloads(paused), handled.splice(0)]).toEqual([
      [500, 500],
      [500, 1, 500, 2],
    ]);
    const partiallyAnswered = await flow.resume(paused.runId, { [paused.requests![1]!.id]: 'third' }, { store });
    expect([partiallyAnswered.requests, handled]).toEqual([[paused.requests![0]], [500]]);
    const { output } = await flow.resume(paused.runId, createAnswers(partiallyAnswered, 'first'), { store });
    expect(output).toMatchObject(['first', 1, 'third', 2].map((value) => ({ ok: true, value })));
  });

  test('propagates from ctx.run, whose completed children do not run again', async () => {
    const store = createTestStore();
    const quote = vi.fn(() => 42);
    const flow = createHandlerWorkflow('buy', async (_, ctx) => [
      await ctx.run('quote', executor('quote', quote), 1),
      await ctx.run('ask', createRequester('ask'), 1).catch(() => 'swallowed'),
    ]);
    const paused = await flow.run(1, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual([42, 'yes']);
    expect(quote).toHaveBeenCalledTimes(1);
  });

  test('creates a new request if the child receives a different input', async () => {
    const store = createTestStore();
    let price = 10;
    const approve = createHandlerWorkflow('approve', async (amount, ctx) => (await ctx.request('ok', amount)) === true);
    const flow = createHandlerWorkflow(
      'buy',
      async (_, ctx) => (await ctx.run('approve', approve, price)) && `paid ${price}`,
    );
    const paused = await flow.run(1, { store });
    price = 9000;
    const result = await flow.resume(paused.runId, createAnswers(paused, true), { store });
    expect([getPayloads(result), result.output]).toEqual([[9000], undefined]);
  });
});

describe('an answer', () => {
  const refund = createHandlerWorkflow('refund', (_, ctx) =>
    ctx.request('amount', 'How much?', { schema: z.coerce.number().max(50) }),
  );

  test('that fails its schema is rejected, and the run stays paused', async () => {
    const store = createTestStore();
    const paused = await refund.run(1, { store });
    await expect(refund.resume(paused.runId, createAnswers(paused, 51), { store })).rejects.toMatchObject({
      code: 'invalid_answer',
    });
    expect(await store.inspect(paused.runId)).toMatchObject({ status: 'paused', requests: paused.requests });
    expect((await refund.resume(paused.runId, createAnswers(paused, '50'), { store })).output).toBe(50);
  });

  test('to an unknown id, or to that of another run, changes nothing', async () => {
    const store = createTestStore();
    const [paused, other] = [await refund.run(1, { store }), await refund.run(1, { store })];
    const before = await dumpStore(store);
    for (const invalidAnswers of [{ unknown: 1 }, createAnswers(other, 1)]) {
      await expect(
        refund.resume(paused.runId, { ...createAnswers(paused, 1), ...invalidAnswers }, { store }),
      ).rejects.toMatchObject({
        code: 'invalid_answer',
      });
    }
    expect(await dumpStore(store)).toBe(before);
  });

  test('is rejected, not ignored, if the answers are not a record', async () => {
    const store = createTestStore();
    const { runId, requests } = await refund.run(1, { store });
    for (const answers of [true, new Map([[requests![0]!.id, 1]])]) {
      await expect(refund.resume(runId, answers as never, { store })).rejects.toMatchObject({ code: 'invalid_answer' });
    }
  });

  test.for([[false], [null], [0], [undefined]])('may be %s', async ([answer]) => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('ask', async (_, ctx) => ({ answer: await ctx.request('ok') }));
    const paused = await flow.run(1, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, answer), { store })).output).toStrictEqual({
      answer,
    });
  });

  test.for([
    ['plain data', (cents: number) => ({ cents })],
    ['a class with private fields', (cents: number) => new Money(cents)],
  ] as const)('applies only to the payload that was requested: %s', async ([, createPayload]) => {
    const store = createTestStore({ codecs: MONEY_CODECS });
    let cents = 10;
    const flow = createHandlerWorkflow(
      'pay',
      async (_, ctx) => (await ctx.request('approve', createPayload(cents))) && `paid ${cents}`,
    );
    const first = await flow.run(1, { store });
    cents = 9000;
    const second = await flow.resume(first.runId, createAnswers(first, true), { store });
    expect([second.status, second.output]).toEqual(['paused', undefined]);
    expect((await flow.resume(first.runId, createAnswers(second, true), { store })).output).toBe('paid 9000');
  });

  test('remains stored after its handler fails', async () => {
    const store = createTestStore();
    const pay = vi.fn().mockRejectedValueOnce(new Error('Bank down')).mockResolvedValue('paid');
    const flow = createHandlerWorkflow('pay', async (_, ctx) => (await ctx.request('approve')) && ctx.once('pay', pay));
    const paused = await flow.run(1, { store });
    await expect(flow.resume(paused.runId, createAnswers(paused, true), { store })).rejects.toThrow('Bank down');
    expect((await flow.resume(paused.runId, undefined, { store })).output).toBe('paid');
  });
});

describe('a deadline', () => {
  const HOUR_MS = 3_600_000;

  const createDeadlineExecutor = (escalate: () => string) =>
    executor('wait', async (hours: number, ctx) => {
      try {
        return await ctx.request<string>('approve', hours, { deadline: new Date(Date.now() + hours * HOUR_MS) });
      } catch (error: any) {
        if (error.code !== 'deadline_passed') throw error;
        return escalate();
      }
    });

  test('that expires runs the catch branch once, and a late answer is rejected', async () => {
    const store = createTestStore();
    const escalate = vi.fn(() => 'escalated');
    const wait = createDeadlineExecutor(escalate);
    const flow = workflow('wait', { start: wait, output: wait });
    const paused = await flow.run(1, { store });
    expect(await flow.sweep({ store })).toEqual([]);
    advanceClock(HOUR_MS);
    expect(await store.requests()).toEqual([]);
    await expect(flow.resume(paused.runId, createAnswers(paused, 'late'), { store })).rejects.toMatchObject({
      code: 'invalid_answer',
    });
    const swept = await Promise.all([flow.sweep({ store }), flow.sweep({ store })]);
    expect(swept.flat()).toMatchObject([{ output: 'escalated' }]);
    expect(escalate).toHaveBeenCalledTimes(1);
  });

  test('is not extended by a resume, and resumes only its own item', async () => {
    const store = createTestStore();
    const each = forEach(createDeadlineExecutor(() => 'escalated'));
    const flow = workflow('wait', { start: each, output: each });
    const { runId, requests } = await flow.run([1, 2, 3], { store });
    advanceClock(HOUR_MS / 2);
    await flow.resume(runId, { [requests![2]!.id]: 'in time' }, { store });
    advanceClock(HOUR_MS / 2);
    expect(await flow.sweep({ store })).toMatchObject([{ requests: [requests![1]] }]);
    expect(await flow.sweep({ store })).toEqual([]);
    advanceClock(5 * HOUR_MS);
    expect(await flow.sweep({ store })).toMatchObject([{ output: ['escalated', 'escalated', 'in time'] }]);
  });

  test('that is not caught fails the run, which is not swept again', async () => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('wait', (_, ctx) =>
      ctx.request('ok', 1, { deadline: new Date(Date.now() + HOUR_MS) }),
    );
    await flow.run(1, { store });
    advanceClock(HOUR_MS);
    expect(await flow.sweep({ store })).toMatchObject([{ status: 'failed', error: { code: 'deadline_passed' } }]);
    expect(await flow.sweep({ store })).toEqual([]);
  });

  test('can be followed by a reminder under the same key', async () => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('remind', async (_, ctx) => {
      const ask = (payload: string) => ctx.request('ok', payload, { deadline: new Date(Date.now() + HOUR_MS) });
      return await ask('first').catch(() => ask('reminder'));
    });
    const { runId } = await flow.run(1, { store });
    advanceClock(HOUR_MS);
    await flow.sweep({ store });
    const waiting = (await store.inspect(runId))!;
    expect(getPayloads(waiting)).toEqual(['reminder']);
    expect((await flow.resume(runId, createAnswers(waiting, 'yes'), { store })).output).toBe('yes');
  });
});
