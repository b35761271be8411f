import { errorFields, errorType, guard, safeToShow, SpanloomError, tighter, type Span } from '@spanloom/sink';
import { describe, expect, test, vi } from 'vitest';

const ref = { traceId: '1'.repeat(32), spanId: '2'.repeat(16), traceFlags: 1 };
const throwError = () => {
  throw new Error('Broken');
};

function startGuardedSpan(overrides: object) {
  const span: Span = { ref, set() {}, event() {}, run: (callback) => callback(), end() {}, ...overrides };
  const onError = vi.fn();
  return { onError, span: guard({ start: () => span }, onError).start({ operation: 'work' }) };
}

describe('guard', () => {
  test.each([
    ['throws first', throwError],
    ['throws afterwards', (callback: () => unknown) => [callback(), throwError()]],
    ['never calls the callback', () => 'other'],
    ['calls it twice', (callback: () => unknown) => [callback(), callback()]],
  ])('calls the callback once and returns its result, when the sink %s', (_, run) => {
    const callback = vi.fn(() => 'result');
    expect(startGuardedSpan({ run }).span.run(callback)).toBe('result');
    expect(callback).toHaveBeenCalledOnce();
  });

  test("rethrows the callback's own error, and does not report it", () => {
    const { span, onError } = startGuardedSpan({});
    expect(() => span.run(throwError)).toThrow('Broken');
    expect(onError).not.toHaveBeenCalled();
  });

  test('ends a span once, and reports a method that rejects', async () => {
    const end = vi.fn(async () => throwError());
    const { span, onError } = startGuardedSpan({ end });
    span.end();
    span.end();
    await vi.waitFor(() => expect(onError).toHaveBeenCalledOnce());
    expect(end).toHaveBeenCalledOnce();
  });

  test('attaches the children of a span that could not start to its parent', () => {
    expect(guard({ start: throwError }, () => {}).start({ operation: 'work', parent: ref }).ref).toBe(ref);
  });
});

test.each(
  [
    [Object.assign(new Error(), { code: 'ECONNRESET' }), 'ECONNRESET'],
    [Object.assign(new RangeError(), { code: 'no user ada@example.com' }), 'RangeError'],
    [Object.assign(new Error(), { name: 'ada' }), 'Error'],
    [new DOMException('', 'TimeoutError'), 'TimeoutError'],
    ['ada@example.com', '_OTHER'],
    [new Proxy({}, { get: throwError }), '_OTHER'],
  ].map(([error, type]) => [type, () => error] as const),
)("an error's type is %s, and never its message (%#)", (type, error) => {
  expect(errorType(error())).toBe(type);
});

test("an error's message is content unless it is safe to show", () => {
  const getMessageAttribute = (error: Error) => errorFields(error).attributes!['error.message'];
  expect(getMessageAttribute(safeToShow(new Error('Out of stock')))).toBe('Out of stock');
  expect(getMessageAttribute(new SpanloomError('timeout', 'Too slow'))).toBe('Too slow');
  expect(getMessageAttribute(new SpanloomError('invalid_input', 'ada', { quotesData: true }))).toBeUndefined();
  expect(errorFields(new Error('ada')).content!['error.message']!()).toBe('ada');
});

test('the more restrictive policy applies, and an unknown one counts as hidden', () => {
  expect([tighter('full', 'redacted'), tighter('hidden', 'full'), tighter('full', undefined)]).toEqual([
    'redacted',
    'hidden',
    'full',
  ]);
  expect(tighter('full', 'ful' as never)).toBe('hidden');
});
