import { createMasker, toJson } from '@spanloom/redaction';
import { expect, test } from 'vitest';

test('a frozen message is serialised once, and its cached JSON is not used for another masker or a lower limit', () => {
  let readCount = 0;
  const part = {
    type: 'text',
    get content() {
      readCount++;
      return `Write to ada@example.com. ${'More. '.repeat(100)}`;
    },
  };
  const messages = [Object.freeze({ role: 'user', parts: [part] })];
  const json = toJson(messages, { keep: 'last' });
  expect([toJson(messages, { keep: 'last' }), readCount]).toEqual([json, 1]);
  expect(toJson(messages, { keep: 'last', mask: createMasker() })).not.toContain('ada@');
  expect(toJson(messages, { keep: 'last', maxBytes: 300 })!.length).toBeLessThanOrEqual(300);
  expect(toJson(messages, { keep: 'last' })).toBe(json);
});
