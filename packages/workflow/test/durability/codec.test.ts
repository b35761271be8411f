import { createStore, executor, forEach, from, workflow, type Store } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { createAnswers } from '../support/requests.ts';
import { createTestStore, dumpStore, getBackend } from '../support/stores.ts';

const echoAfterPause = createHandlerWorkflow('keep', async ({ value }, ctx) => (await ctx.request('ok'), { value }));

async function roundTrip(store: Store, value: unknown) {
  const paused = await echoAfterPause.run({ value }, { store });
  const { output } = await echoAfterPause.resume(paused.runId, createAnswers(paused, true), { store });
  return (output as any).value;
}

class Invoice {
  readonly total = 12;
}

describe('a stored value round-trips exactly', () => {
  test.for([
    ['a Date', new Date(0)],
    ['a Map with object keys', new Map([[{ a: 1 }, new Set([undefined])]])],
    ['a BigInt', 2n ** 70n],
    ['bytes', new Uint8Array([0, 1, 255])],
    ['a Buffer', Buffer.from('ab')],
    ['a Float32Array', new Float32Array([0.5, NaN])],
    ['undefined', undefined],
    ['an undefined field', { a: undefined }],
    ['special numbers', [NaN, -0, Infinity, -Infinity]],
    ['false', false],
    ['NUL and lone surrogates', { 'key\0\ud83d': ['\0', '\ud83d', '\\\ude00', '\u2028'] }],
    ['a RegExp', /a\/b/giu],
    ['a URL', new URL('https://example.com/a?b=c')],
    ['a __proto__ key', JSON.parse('{"__proto__":{"admin":true},"constructor":1}')],
    ['an object without a prototype', Object.assign(Object.create(null), { a: 1 })],
  ] as const)('%s', async ([, value]) => {
    const restored = await roundTrip(createTestStore(), value);
    expect(restored).toEqual(value);
    expect(Object.getPrototypeOf(restored ?? 0)).toBe(Object.getPrototypeOf(value ?? 0));
  });

  test('any plain data', async () => {
    const store = createTestStore();
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.nat(0xffff).map(String.fromCharCode) }));
    const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
    const anything = fc.anything({
      ...kinds,
      key: text,
      values: [text, fc.double(), fc.constantFrom(undefined, null)],
    });
    const property = fc.asyncProperty(fc.array(anything), async (value) => {
      expect(await roundTrip(store, value)).toEqual(value);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('a cycle, and two references to one object', async () => {
    const shared: any = {};
    shared.self = shared;
    const [first, second] = await roundTrip(createTestStore(), [shared, shared]);
    expect([first === second, first.self === first]).toEqual([true, true]);
  });

  test("an error's name, message, code and cause", async () => {
    const error = Object.assign(new TypeError('Bad', { cause: new Error('Worse') }), { code: 'E_BAD' });
    const restored = await roundTrip(createTestStore(), error);
    expect(restored).toBeInstanceOf(TypeError);
    expect(restored).toMatchObject({ message: 'Bad', code: 'E_BAD', cause: { message: 'Worse' }, stack: error.stack });
  });
});

test.for([Uint8Array, Int8Array, Uint8ClampedArray, Uint16Array, Float64Array])(
  'a typed array stores only its own range of the buffer: $name',
  async (View) => {
    const memory = new TextEncoder().encode('the viewand a secret....').buffer;
    const view = new View(memory, 0, 8 / View.BYTES_PER_ELEMENT);
    const restored = await roundTrip(createTestStore(), view);
    expect([restored, restored.buffer.byteLength]).toEqual([view, 8]);
  },
);

describe('an unsavable value fails the run at save time, and the error names its path', () => {
  const matchUnsavableError = (path: string) => ({ code: 'unsavable_value', message: expect.stringContaining(path) });

  test.for([
    ['a function', () => 1],
    ['a symbol', Symbol('s')],
    ['a promise', Promise.resolve()],
    ['an instance of a class', new Invoice()],
    ['an instance of a subclass of Map', new (class Cart extends Map {})()],
    ['an instance of a subclass of Array', new (class Stack extends Array {})()],
    [
      'an instance of a subclass of Date',
      new (class ZonedDate extends Date {
        zone() {}
      })(),
    ],
  ] as const)('%s', async ([, unsavable]) => {
    const flow = createHandlerWorkflow('make', (_, ctx) => ctx.once('make', () => ({ orders: [{ bad: unsavable }] })));
    await expect(flow.run(0, { store: createTestStore() })).rejects.toMatchObject(
      matchUnsavableError('at .orders[0].bad'),
    );
  });

  const createUnsavable = () => ({ message: { invoice: new Invoice() } });
  const sender = executor('sends', createUnsavable);
  const next = executor('next', () => 1);
  const each = forEach(sender);

  test.for([
    ['an input', () => echoAfterPause, createUnsavable()],
    ['an output', () => createHandlerWorkflow('out', createUnsavable), 0],
    ['a message', () => workflow('send', { start: sender, edges: [from(sender).to(next)], output: next }), 0],
    ['a state key', () => createHandlerWorkflow('state', (_, ctx) => ctx.state.set('key', createUnsavable())), 0],
    [
      'a payload',
      () => createHandlerWorkflow('ask', (_, ctx) => ctx.request('ok', createUnsavable()).catch(() => 'swallowed')),
      0,
    ],
    ['an item', () => workflow('each', { start: each, output: each }), [0]],
  ] as const)('in %s', async ([, createWorkflow, input]) => {
    const running = createWorkflow().run(input as never, { store: createTestStore() });
    await expect(running).rejects.toMatchObject(matchUnsavableError('at .message.invoice'));
  });

  test('in an answer, which leaves the stored run unchanged', async () => {
    const store = createTestStore();
    const paused = await echoAfterPause.run({}, { store });
    const before = await dumpStore(store);
    await expect(
      echoAfterPause.resume(paused.runId, createAnswers(paused, createUnsavable()), { store }),
    ).rejects.toMatchObject({
      message: expect.stringMatching(/answer.*, at \.message\.invoice/),
    });
    expect(await dumpStore(store)).toBe(before);
  });

  test('and leaves the previous checkpoint intact', async () => {
    const store = createTestStore();
    let value: unknown = new Invoice();
    const first = executor('first', (_: unknown, ctx) => (ctx.state.update('sum', () => 1), 1));
    const second = executor('second', (_: number, ctx) => {
      ctx.state.update('sum', (sum: any) => sum + 10);
      ctx.state.set('value', value);
      return 2;
    });
    const third = executor('third', (_: number, ctx) => [ctx.state.get('sum'), ctx.state.get('value')]);
    const flow = workflow('repair', {
      start: first,
      edges: [from(first).to(second), from(second).to(third)],
      output: third,
    });
    await expect(flow.run(0, { store, runId: 'one' })).rejects.toMatchObject(
      matchUnsavableError('the state key "value"'),
    );
    value = 'plain';
    expect((await flow.resume('one', undefined, { store })).output).toEqual([11, 'plain']);
  });
});

describe('a class with a codec', () => {
  const codecs = {
    Invoice: { is: (value: unknown) => value instanceof Invoice, encode: () => 0, decode: () => new Invoice() },
  };

  test('is restored as an instance', async () => {
    expect(await roundTrip(createTestStore({ codecs }), [new Invoice()])).toStrictEqual([new Invoice()]);
  });

  test('is rejected by a store without that codec, which leaves the stored run unchanged', async () => {
    const store = createTestStore({ codecs });
    const storeWithoutCodecs = createStore(getBackend(store));
    const paused = await echoAfterPause.run({ value: new Invoice() }, { store });
    const resume = (target: Store) =>
      echoAfterPause.resume(paused.runId, createAnswers(paused, true), { store: target });
    await expect(resume(storeWithoutCodecs)).rejects.toMatchObject({ code: 'unreadable_data' });
    expect((await resume(store)).status).toBe('completed');
  });
});
