import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { outline, recordingSink } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, workflow, type Executor } from '@spanloom/workflow';
import pLimit from 'p-limit';
import pThrottle from 'p-throttle';
import { describe, expect, test, vi } from 'vitest';
import { collectEvents, createIdentityExecutor, rejectOnAbort } from './support/helpers.ts';

const start = createIdentityExecutor('start');
const wrapInWorkflow = <Input, Output>(step: Executor<Input, Output>, id = 'w') =>
  workflow(id, { start: step, output: step });

test('a RunError names the run and the executor, and has the original error as its cause', async () => {
  const cause = new RangeError('Too far');
  const inner = wrapInWorkflow(
    executor('deep', () => Promise.reject(cause)),
    'inner',
  );
  await expect(wrapInWorkflow(inner).run(1, { runId: 'r1' })).rejects.toMatchObject({
    message: 'Run r1 of "w" failed in "inner" > "deep": Too far',
    code: 'executor_failed',
    executor: 'deep',
    cause,
  });
});

test('the first failure in a step aborts the other handlers, and waits for them to settle', async () => {
  const cleanUp = vi.fn();
  const cooperative = executor('cooperative', (_: number, { signal }) =>
    rejectOnAbort(signal).finally(() => yieldToEventLoop().then(cleanUp)),
  );
  const failing = executor('failing', (_: number) => yieldToEventLoop().then(() => Promise.reject(new Error('No'))));
  const telemetry = recordingSink();
  const flow = workflow('w', { start, edges: [from(start).to(cooperative, failing)], output: cooperative });
  await expect(flow.run(1, { telemetry })).rejects.toMatchObject({ executor: 'failing' });
  expect(cleanUp).toHaveBeenCalled();
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "workflow.build
    workflow.run [error: Error]
      executor.process start
        message.send
      edge_group.process FanOutEdgeGroup [delivered] <- start
      executor.process cooperative [cancelled] <- start
      executor.process failing [error: Error] <- start"
  `);
});

describe('retry', () => {
  test('backs off, keeps recorded effects, and discards the messages and state writes of a failed attempt', async () => {
    const [effect, telemetry] = [vi.fn(() => 'charged'), recordingSink()];
    let attempts = 0;
    const flaky = executor(
      'flaky',
      async function* (_: number, ctx) {
        ctx.state.update<number>('attemptCount', (attemptCount = 0) => attemptCount + 1);
        yield `${await ctx.once('charge', effect)} ${ctx.state.get<number>('attemptCount')}`;
        if (++attempts < 4) throw new TypeError('Flaky');
      },
      { retry: { attempts: 4, delay: 1 } },
    );
    const stream = wrapInWorkflow(flaky).stream(1, { telemetry });
    const delays = (await collectEvents(stream)).flatMap((event) => (event.type === 'retry' ? [event.delay] : []));
    expect((await stream.result).outputs).toEqual(['charged 1']);
    expect(effect).toHaveBeenCalledOnce();
    expect(delays).toEqual([1, 2, expect.toBeOneOf([4, 5])]);
    expect(telemetry.named('executor.process')).toMatchObject([
      {
        failure: undefined,
        events: Array(3).fill({ name: 'retry', level: 'warn', attributes: { 'error.type': 'TypeError' } }),
      },
    ]);
  });

  test('stops after `attempts`, or when `when` returns false', async () => {
    const handler = vi.fn((error: Error) => Promise.reject(error));
    const selective = wrapInWorkflow(
      executor('selective', handler, { retry: { attempts: 3, delay: 0, when: (error) => error instanceof TypeError } }),
    );
    await expect(selective.run(new TypeError('Again'))).rejects.toThrow('Again');
    await expect(selective.run(new RangeError('Never'))).rejects.toThrow('Never');
    expect(handler).toHaveBeenCalledTimes(4);
  });

  test('occurs after a timeout, even if the handler ignores its signal', async () => {
    let attempts = 0;
    const hang = () => (++attempts < 2 ? new Promise<string>(() => {}) : 'done');
    expect(
      (await wrapInWorkflow(executor('slow', hang, { timeout: 5, retry: { attempts: 2, delay: 0 } })).run(1)).output,
    ).toBe('done');
    const hanging = executor('hanging', () => new Promise(() => {}), { timeout: 5 });
    await expect(wrapInWorkflow(hanging).run(1)).rejects.toMatchObject({ code: 'timeout' });
  });
});

test.each([
  ['p-limit', pLimit(2)],
  ['p-throttle', pThrottle({ limit: 2, interval: 30 })],
])('%s is accepted as `limit`', async (_, limit) => {
  let [running, maxRunning] = [0, 0];
  const work = async (n: number) => {
    maxRunning = Math.max(maxRunning, ++running);
    await Promise.resolve();
    running--;
    return n;
  };
  expect((await wrapInWorkflow(forEach(executor('work', work, { limit }))).run([1, 2, 3, 4, 5])).output).toEqual([
    1, 2, 3, 4, 5,
  ]);
  expect(maxRunning).toBeLessThanOrEqual(2);
});

describe('an abort', () => {
  test("rejects with the signal's reason, even if a handler ignores it", async () => {
    const [controller, telemetry] = [new AbortController(), recordingSink()];
    const entered = Promise.withResolvers<void>();
    const unresponsive = wrapInWorkflow(executor('unresponsive', () => new Promise(() => entered.resolve())));
    const running = unresponsive.run(1, { signal: controller.signal, telemetry });
    await entered.promise;
    controller.abort('enough');
    await expect(running).rejects.toBe('enough');
    expect(outline(telemetry)).toMatchInlineSnapshot(`
      "workflow.build
      workflow.run [cancelled]
        executor.process unresponsive [cancelled]"
    `);
  });

  test('before the run starts calls no handler, and causes no unhandled rejection', async () => {
    const handler = vi.fn();
    void wrapInWorkflow(executor('never', handler)).run(1, { signal: AbortSignal.abort() });
    wrapInWorkflow(executor('never', handler)).stream(1, { signal: AbortSignal.abort() });
    await yieldToEventLoop();
    expect(handler).not.toHaveBeenCalled();
  });

  test('from a timer interrupts a loop of synchronous handlers', async () => {
    const busyLoop = workflow('busyLoop', { start, edges: [from(start).to(start)], output: start, maxSteps: Infinity });
    await expect(busyLoop.run(1, { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});

describe('a stream', () => {
  test('includes the events of nested runs, with their paths', async () => {
    const inner = wrapInWorkflow(
      executor('speak', (n: number, ctx) => (ctx.emit('hello'), n)),
      'inner',
    );
    const events = await collectEvents(wrapInWorkflow(inner).stream(1));
    expect(events.map(({ type, path }) => `${type} ${path.join('/')}`)).toMatchInlineSnapshot(`
      [
        "run-start w",
        "executor-start w/inner",
        "run-start w/inner",
        "executor-start w/inner/speak",
        "custom w/inner/speak",
        "executor-end w/inner/speak",
        "output w/inner/speak",
        "run-end w/inner",
        "executor-end w/inner",
        "output w/inner",
        "run-end w",
      ]
    `);
  });

  test.each([false, true])(
    'with detach: %s, breaking out of the iteration aborts the run only if it is not detached',
    async (detach) => {
      const stream = wrapInWorkflow(
        executor('slow', (n: number, { signal }) => yieldToEventLoop(n, { signal })),
      ).stream(1, { detach });
      for await (const { type } of stream) if (type === 'executor-start') break;
      const outcome = await stream.result.then(
        ({ status }) => status,
        ({ name }: Error) => name,
      );
      expect(outcome).toBe(detach ? 'completed' : 'AbortError');
    },
  );
});

describe('forEach', () => {
  const invert = executor('invert', async (n: number) => {
    for (let remaining = n; remaining > 0; remaining--) await yieldToEventLoop();
    if (n === 0) throw new RangeError('Zero');
    return 1 / n;
  });

  test('preserves item order, with a default concurrency of 8', async () => {
    let [running, maxRunning] = [0, 0];
    const count = executor('count', async (n: number, ctx) => {
      maxRunning = Math.max(maxRunning, ++running);
      return await ctx.run('invert', invert, n).finally(() => running--);
    });
    const items = Array.from({ length: 20 }, (_, index) => 20 - index);
    expect((await wrapInWorkflow(forEach(count)).run(items)).output).toEqual(items.map((n) => 1 / n));
    expect(maxRunning).toBe(8);
    expect((await wrapInWorkflow(forEach(count)).run([])).output).toEqual([]);
  });

  test('fails when onError returns "fail", and counts stored items in the progress after a resume', async () => {
    let isDown = true;
    const fetch = executor('fetch', (n: number) => (n === 3 && isDown ? Promise.reject(new TypeError('Down')) : n));
    const both = executor('both', async (n: number, ctx) => ctx.run('b', invert, await ctx.run('a', fetch, n)));
    const onProgress = vi.fn();
    const onError = (error: unknown) => (error instanceof RangeError ? 'collect' : 'fail');
    const [batch, store] = [wrapInWorkflow(forEach(both, { concurrency: 1, onError, onProgress })), memoryStore()];
    await expect(batch.run([1, 0, 3], { store, runId: 'r' })).rejects.toThrow('Down');
    isDown = false;
    expect((await batch.resume('r', {}, { store })).output).toMatchObject([{ ok: true }, { ok: false }, { ok: true }]);
    expect(onProgress).toHaveBeenLastCalledWith({ done: 3, failed: 1, total: 3 });
  });

  test('names the item that failed, or collects its error', async () => {
    await expect(wrapInWorkflow(forEach(invert)).run([2, 0])).rejects.toMatchObject({ executor: 'invert[1]' });
    expect((await wrapInWorkflow(forEach(invert, { onError: 'collect' })).run([2, 0])).output).toStrictEqual([
      { ok: true, value: 0.5, error: undefined },
      { ok: false, value: undefined, error: new RangeError('Zero') },
    ]);
  });
});

test("ctx.run passes the run's context to the child, and rejects concurrent calls with one key", async () => {
  const readContext = wrapInWorkflow(
    executor('who', (_: number, ctx) => ctx.context),
    'inner',
  );
  const context = { token: 'secret' };
  expect(
    (await wrapInWorkflow(executor('parent', (_, ctx) => ctx.run('a', readContext, 1))).run(1, { context })).output,
  ).toBe(context);
  const reusesKey = executor('reusesKey', (_, ctx) => Promise.all([ctx.run('a', start, 1), ctx.run('a', start, 2)]));
  await expect(wrapInWorkflow(reusesKey).run(1)).rejects.toMatchObject({ code: 'duplicate_key' });
});

test("ctx.log and ctx.span write to the executor's span, and do nothing with telemetry off", async () => {
  const logging = wrapInWorkflow(
    executor('logging', (n: number, { log, span }) => {
      log.warn('Low stock', { left: n });
      span.set({ attributes: { shelf: 4 } });
      return n;
    }),
  );
  const telemetry = recordingSink();
  expect([(await logging.run(1)).output, (await logging.run(1, { telemetry })).output]).toEqual([1, 1]);
  expect(telemetry.named('executor.process')).toMatchObject([
    { attributes: { shelf: 4 }, events: [{ name: 'Low stock', level: 'warn', attributes: { left: 1 } }] },
  ]);
});

test.each(['start', 'set', 'event', 'run', 'end'])(
  'a sink whose %s method throws does not change the result',
  async (method) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const throwingMethods = { [method]: () => expect.unreachable() };
    const telemetry = {
      start: (spec: never) => ({ ...recordingSink().start(spec), ...throwingMethods }),
      ...throwingMethods,
    };
    const add = executor('add', (n: number) => n + 1);
    expect(
      (await workflow('w', { start, edges: [from(start).to(add)], output: add }).run(1, { telemetry })).output,
    ).toBe(2);
    expect(warn).toHaveBeenCalledOnce();
    warn.mockRestore();
  },
);
