import type { Rule } from '@spanloom/sink/util';

export const STRING_ARRAY: Rule = {
  expected: 'an array of strings',
  test: (value) => Array.isArray(value) && value.every((element) => typeof element === 'string'),
};
