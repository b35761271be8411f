import { getEventListeners } from 'node:events';
import { checkOptions, is, isLoopback, parseRetryAfter, raceSignal } from '@spanloom/sink/util';
import { expect, test } from 'vitest';

const RULES = {
  id: is.required(is.nonEmptyString),
  concurrency: is.integer(1),
  mode: is.either(is.oneOf('fail', 'collect'), is.function),
  retry: is.options({ delay: is.duration(0) }),
  tags: is.arrayOf(is.string),
};

test.each([
  [{}, 'Invalid option "id" for "job": expected a non-empty string, received undefined.'],
  [{ id: 'a', concurrency: 0 }, 'Invalid option "concurrency" for "job": expected an integer >= 1, received 0.'],
  [{ id: 'a', concurrency: 'sk-secret' }, 'expected an integer >= 1, received a string.'],
  [{ id: 'a', mode: 'colect' }, `expected one of 'fail', 'collect', or a function, received 'colect'.`],
  [{ id: 'a', mode: 'sk-12345' }, 'received a string.'],
  [{ id: 'a', retry: { delay: 2 ** 31 } }, 'Invalid option "retry.delay"'],
  [{ id: 'a', retry: { wait: 1 } }, 'Unknown option "retry.wait" for "job": expected one of delay.'],
  [{ id: 'a', tags: ['x', undefined] }, '"tags[1]" for "job": expected a string, received undefined.'],
  [{ id: 'a', constructor: 1 }, 'Unknown option "constructor"'],
  [{ id: 'a', '\u001b[2J': 1 }, 'Unknown option "\\u001b[2J"'],
  ['text', 'expected an object with any of the keys id, concurrency, mode, retry, tags, received a string.'],
])('checkOptions rejects %j', (options, message) => {
  expect(() => checkOptions('job', options as any, RULES)).toThrow(
    expect.objectContaining({ code: 'invalid_option', message: expect.stringContaining(message) }),
  );
});

test('checkOptions accepts valid values, and ignores keys whose value is undefined', () => {
  const options = { id: 'a', concurrency: Infinity, mode: () => {}, retry: { delay: 0 }, other: undefined };
  expect(() => checkOptions('job', options as any, RULES)).not.toThrow();
});

test.each([
  ['2', 2000],
  ['0', 0],
  ['Wed, 21 Oct 2015 07:28:00 GMT', 0],
  ['soon', undefined],
  [' ', undefined],
  [undefined, undefined],
])('parseRetryAfter(%j) returns %j', (header, expected) => {
  expect(parseRetryAfter(header)).toBe(expected);
});

test('isLoopback accepts only names of this machine', () => {
  const hostnames = ['localhost', 'app.localhost', '127.8.0.1', '[::1]', 'localhost.example.com', '127.0.0.1.example'];
  expect(hostnames.map(isLoopback)).toEqual([true, true, true, true, false, false]);
});

test('raceSignal rejects with the abort reason, and removes its listener', async () => {
  const controller = new AbortController();
  expect(await raceSignal(Promise.resolve(1), controller.signal)).toBe(1);
  expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
  const raced = raceSignal(new Promise(() => {}), controller.signal);
  controller.abort('stop');
  await expect(raced).rejects.toBe('stop');
  await expect(raceSignal(Promise.resolve(1), controller.signal)).rejects.toBe('stop');
});
