import { createMasker, cutJson, cutText, toJson } from '@spanloom/redaction';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const MARKER = '…[truncated]';
const SEEDED = { seed: 5, numRuns: 400 };
const mask = createMasker();

const getByteLength = (text) => Buffer.byteLength(text);
const serializeAndParse = (value, options?) => JSON.parse(toJson(value, options)!);
const createMessage = (content, role = 'user') => ({ role, parts: [{ type: 'text', content }] });
const throwError = () => {
  throw new Error('no');
};

const anyText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 300, size: 'max' }),
  fc.string(),
  fc.constant('a\ud83d'),
);
const { anyJson } = fc.letrec((tie) => ({
  anyJson: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(anyText, fc.double(), fc.boolean(), fc.constantFrom(null, undefined)),
    fc.array(tie('anyJson'), { maxLength: 5 }),
    fc.dictionary(anyText, tie('anyJson'), { maxKeys: 5 }),
  ),
}));

describe('any value', () => {
  test('within the limit, even exactly, equals the output of JSON.stringify', async () => {
    await fc.assert(
      fc.property(anyJson, (value) => {
        const json = JSON.stringify(value);
        expect(toJson(value, { maxBytes: getByteLength(json ?? '') })).toBe(json);
      }),
      SEEDED,
    );
  });

  test('is the same whether or not it also has an item that is not plain data', async () => {
    await fc.assert(
      fc.property(anyJson, (value) => {
        const copy = structuredClone(value);
        expect(toJson([1n, copy], { maxBytes: 1e7 })).toBe(toJson(['1', copy], { maxBytes: 1e7 }));
      }),
      { ...SEEDED, examples: [[JSON.parse('{"__proto__":{"a":1}}')], [{ url: 'data:image/png;base64,AAAA' }]] },
    );
  });

  test('becomes valid JSON within any limit, and each truncation is marked', async () => {
    const keep = fc.constantFrom('first', 'last');
    await fc.assert(
      fc.property(
        fc.array(anyJson),
        fc.integer({ min: 16, max: 1500 }),
        keep,
        fc.boolean(),
        (value, maxBytes, end, masks) => {
          const json = toJson(value, { maxBytes, keep: end, mask: masks ? mask : undefined })!;
          expect(getByteLength(json)).toBeLessThanOrEqual(maxBytes);
          expect(JSON.parse(json)).toBeDefined();
          expect(masks || json === JSON.stringify(value) || json.includes(MARKER)).toBe(true);
        },
      ),
      SEEDED,
    );
  });

  test.each([
    ['a BigInt', { n: 2n ** 70n }, { n: '1180591620717411303424' }],
    ['a huge BigInt', 1n << 10_000_000n, '[BigInt over 4096 bits]'],
    ['a Date', [new Date(0), new Date(Number.NaN)], ['1970-01-01T00:00:00.000Z', null]],
    ['a Map', new Map([['a', new Set([1])]]), { a: [1] }],
    ['a Map with other keys', new Map([[{ id: 1 }, 2]]), [[{ id: 1 }, 2]]],
    ['boxed values', [Object(1), Object('a'), /a/g], [1, 'a', '/a/g']],
    ['a Buffer', { file: Buffer.alloc(10_000_000) }, { file: '[Buffer 10000000 bytes]' }],
    ['typed arrays', [new Float32Array(2), new ArrayBuffer(3)], ['[Float32Array 8 bytes]', '[ArrayBuffer 3 bytes]']],
    ['a Blob', new Blob(['abc'], { type: 'image/png' }), '[image/png 3 bytes]'],
    ['a data URL', `data:image/png;base64,${Buffer.alloc(1000).toString('base64')}`, '[image/png 1000 bytes]'],
    ['a data URL object', new URL('data:audio/wav;base64,AAAA'), '[audio/wav 3 bytes]'],
    ['text that starts like one', 'data: {"a":1}', 'data: {"a":1}'],
    [
      'a throwing getter',
      Object.defineProperty({ a: 1 }, 'b', { get: throwError, enumerable: true }),
      { a: 1, b: '[Unreadable]' },
    ],
    ['a throwing toJSON', [{ toJSON: throwError }, 1], ['[Unreadable]', 1]],
    [
      'a throwing proxy',
      [new Proxy({}, { ownKeys: throwError }), new Proxy({}, { getPrototypeOf: throwError })],
      ['[Unreadable]', '[Unreadable]'],
    ],
  ])('%s', (_, value, expected) => {
    expect(serializeAndParse(value)).toEqual(expected);
  });

  test('a revoked proxy', () => {
    const { proxy, revoke } = Proxy.revocable([], {});
    revoke();
    expect([serializeAndParse(proxy), serializeAndParse(proxy, { keep: 'last' })]).toEqual([
      '[Unreadable]',
      '[Unreadable]',
    ]);
  });

  test('an error keeps its cause and loses the request that is attached to it', () => {
    const error = Object.assign(new TypeError('outer', { cause: new Error('inner') }), {
      code: 'E1',
      config: { key: 'k' },
    });
    expect(serializeAndParse(error)).toEqual({
      name: 'TypeError',
      message: 'outer',
      code: 'E1',
      cause: { name: 'Error', message: 'inner' },
    });
  });

  test('only a true cycle gets a placeholder', () => {
    const twice = { a: 1 };
    const map = new Map();
    const value: any = { first: twice, second: twice, map: map.set('map', map) };
    value.self = [value];
    expect(serializeAndParse(value)).toEqual({
      first: twice,
      second: twice,
      map: { map: '[Circular]' },
      self: ['[Circular]'],
    });
  });

  test('deep nesting is truncated, and the following field is kept', () => {
    let deep = {};
    for (let level = 0; level < 100_000; level++) deep = { deep };
    const json = toJson({ deep, after: 1 })!;
    expect(json).toContain(MARKER);
    expect(JSON.parse(json).after).toBe(1);
  });
});

describe('truncation', () => {
  test('shortens long strings, and keeps the fields after them', () => {
    const value = { page: 'a'.repeat(10_000_000), note: 'b'.repeat(1000), other: '語'.repeat(1_000_000), status: 'ok' };
    const json = toJson(value)!;
    expect(JSON.parse(json)).toEqual({
      ...value,
      page: expect.stringMatching(/^a{30000,}…/),
      other: expect.stringMatching(/^語{10000,}…/),
    });
    expect(getByteLength(json)).toBeLessThanOrEqual(65_536);
  });

  test('keeps the start of a long array or a wide object', () => {
    const numbers = Array.from({ length: 1000 }, (_, index) => index);
    expect(serializeAndParse({ numbers }, { maxBytes: 36 })).toEqual({ numbers: [0, 1, 2, MARKER] });
    expect(serializeAndParse(Object.fromEntries(numbers.entries()), { maxBytes: 36 })).toEqual({
      0: 0,
      1: 1,
      [MARKER]: true,
    });
  });

  test('reads each property once, and no more of them than the limit needs', () => {
    let reads = 0;
    const endless = new Proxy([], {
      get: (_, key) => (key === 'length' ? 1e9 : key === 'toJSON' ? undefined : ++reads),
    });
    expect(serializeAndParse(endless, { maxBytes: 1000 }).slice(0, 3)).toEqual([1, 2, 3]);
    expect(reads).toBeLessThan(1000);
  });

  test('terminates for a value that doubles at every level', () => {
    let tree: unknown = 1;
    for (let level = 0; level < 60; level++) tree = [tree, tree];
    expect(toJson(tree)).toContain(MARKER);
  });

  test.each([1, 2, 5, 15])('is valid at %i bytes', (maxBytes) => {
    const json = toJson({ text: 'more than fits in there' }, { maxBytes })!;
    expect(getByteLength(json)).toBeLessThanOrEqual(maxBytes);
    expect(JSON.parse(json)).toBeDefined();
  });

  test('masks no more text than the limit needs', () => {
    let seen = 0;
    const counting = createMasker([(text) => ((seen += text.length), text)]);
    toJson({ text: 'word '.repeat(4_000_000) }, { mask: counting });
    expect(seen).toBeLessThan(100_000);
  });

  test('never shows part of a secret, at any offset', () => {
    for (let before = 150; before < 210; before++) {
      const json = toJson(`${' '.repeat(before)}marguerite@example.com ${' '.repeat(9000)}`, { maxBytes: 200, mask });
      expect(json).not.toContain(' m');
    }
  });

  test('never shows part of a secret that masking shifted below the limit', () => {
    for (let length = 4250; length < 4300; length++) {
      const json = toJson(`sk-${'x'.repeat(length)} marguerite@example.com ${' '.repeat(9000)}`, {
        maxBytes: 200,
        mask,
      });
      expect(json).not.toContain(' m');
    }
  });
});

describe('messages', () => {
  test('200 turns of emoji and CJK lose the oldest', () => {
    const turns = Array.from({ length: 200 }, (_, turn) => createMessage(`${turn} ${'😀語'.repeat(100)}`));
    const json = toJson(turns, { keep: 'last' })!;
    const [marker, ...kept] = JSON.parse(json);
    expect(marker).toEqual(createMessage(MARKER, 'system'));
    expect(kept).toEqual(turns.slice(-kept.length));
    expect(65_536 - getByteLength(json)).toSatisfy((spare) => spare >= 0 && spare < 1000);
  });

  test('within the limit are unchanged', () => {
    const turns = [createMessage('hello'), createMessage('x'.repeat(40_000), 'assistant'), createMessage('bye')];
    expect(toJson(turns, { keep: 'last' })).toBe(JSON.stringify(turns));
  });

  test('a huge message is truncated, not dropped', () => {
    const truncated = createMessage(expect.stringMatching(/^x{60000,}…\[truncated\]$/));
    const huge = createMessage('x'.repeat(10_000_000));
    expect(serializeAndParse([createMessage('old '.repeat(99)), huge], { keep: 'last' })).toEqual([
      createMessage(MARKER, 'system'),
      truncated,
    ]);
    expect(serializeAndParse([huge, createMessage('new')], { keep: 'last' })).toEqual([
      truncated,
      createMessage('new'),
    ]);
  });

  test('keep their schema and complete parts at any limit', async () => {
    const part = fc.oneof(
      anyText.map((content) => ({ type: 'text', content })),
      anyJson.map((value) => ({ type: 'tool_call_response', id: 'c1', response: value ?? null })),
    );
    const messages = fc.array(fc.record({ role: fc.constant('user'), parts: fc.array(part) }), { minLength: 1 });
    await fc.assert(
      fc.property(messages, fc.integer({ min: 200, max: 3000 }), (array, maxBytes) => {
        const kept = serializeAndParse(array, { keep: 'last', maxBytes });
        expect(kept.at(-1).role).toBe('user');
        for (const { type, ...fields } of kept.flatMap((message) => message.parts)) {
          expect(Object.keys(fields)).toEqual({ text: ['content'], tool_call_response: ['id', 'response'] }[type]);
        }
      }),
      SEEDED,
    );
  });
});

describe('cutText', () => {
  test('stays within the limit, and ends at a character boundary', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 60 }), fc.integer({ min: 14, max: 80 }), (text, maxBytes) => {
        const truncated = cutText(text, maxBytes);
        expect(getByteLength(truncated)).toBeLessThanOrEqual(maxBytes);
        expect(truncated).toBe(
          getByteLength(text) <= maxBytes ? text : text.slice(0, truncated.length - MARKER.length) + MARKER,
        );
        expect(truncated.isWellFormed()).toBe(true);
      }),
      SEEDED,
    );
  });

  test('uses a short marker for a tiny limit', () => {
    expect([cutText('a long text', 5), cutText('text', 0)]).toEqual(['...', '']);
  });
});

describe('cutJson', () => {
  test('returns text within the limit unchanged, keeps JSON valid, and truncates other text', () => {
    expect(cutJson('{ "a": 1 }', { maxBytes: 10 })).toBe('{ "a": 1 }');
    expect(JSON.parse(cutJson(JSON.stringify({ a: 'x'.repeat(500), b: 1 }), { maxBytes: 100 })).b).toBe(1);
    expect(cutJson(`{${'x'.repeat(500)}`, { maxBytes: 18 })).toBe(`{xxx${MARKER}`);
  });

  test('marks messages once, however often they are truncated', () => {
    const turns = Array.from({ length: 100 }, (_, turn) => createMessage(`turn ${turn}`));
    const again = cutJson(toJson(turns, { keep: 'last', maxBytes: 1000 })!, { keep: 'last', maxBytes: 220 });
    expect(JSON.parse(again)).toEqual([createMessage(MARKER, 'system'), ...turns.slice(-2)]);
  });
});
