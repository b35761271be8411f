/** A constraint on the value of one option. */
export interface Rule {
  /** Completes the error message's "expected ...", as in "an integer >= 1". */
  readonly expected: string;
  readonly test: (value: unknown) => boolean;
  /** `undefined` is invalid. Otherwise `test` is not called for it. */
  readonly isRequired?: boolean;
  /** A received string is probably a misspelled enum value, so the error message may show it. */
  readonly isEnum?: boolean;
  /** The rules for the keys of a value that is itself an options object. */
  readonly fields?: Readonly<Record<string, Rule>>;
  /** The rule for each item of a value that is an array. */
  readonly items?: Rule;
}

/** The content policies, from the most restrictive to the least. */
export const CONTENT_POLICIES = ['hidden', 'redacted', 'full'] as const;

/** The longest delay that a timer supports. A longer one fires immediately. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const isInRange = (value: unknown, min: number, max: number): boolean =>
  typeof value === 'number' && value >= min && value <= max;

const formatRange = (min: number, max: number): string => (max === Infinity ? `>= ${min}` : `from ${min} to ${max}`);

const OBJECT: Rule = {
  expected: 'an object',
  test: (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof URL),
};

/** The standard rules. Any `{ expected, test }` object is also a rule. */
export const is = {
  /** For a value that is validated where it is used. */
  any: { expected: 'any value', test: () => true } as Rule,
  array: { expected: 'an array', test: Array.isArray } as Rule,
  boolean: { expected: 'a boolean', test: (value) => typeof value === 'boolean' } as Rule,
  date: { expected: 'a valid Date', test: (value) => value instanceof Date && !Number.isNaN(+value) } as Rule,
  function: { expected: 'a function', test: (value) => typeof value === 'function' } as Rule,
  nonEmptyString: {
    expected: 'a non-empty string',
    test: (value) => typeof value === 'string' && value !== '',
  } as Rule,
  object: OBJECT,
  string: { expected: 'a string', test: (value) => typeof value === 'string' } as Rule,

  /** With no `max`, `Infinity` is valid too. */
  integer: (min: number, max = Infinity): Rule => ({
    expected: `an integer ${formatRange(min, max)}`,
    test: (value) => isInRange(value, min, max) && (Number.isInteger(value) || value === Infinity),
  }),
  number: (min: number, max = Infinity): Rule => ({
    expected: `a number ${formatRange(min, max)}`,
    test: (value) => isInRange(value, min, max),
  }),
  /** Milliseconds, up to the longest delay of a timer. */
  duration: (min = 1): Rule => ({
    expected: `a number of milliseconds ${formatRange(min, MAX_TIMER_MS)}`,
    test: (value) => isInRange(value, min, MAX_TIMER_MS),
  }),
  oneOf: (...choices: readonly string[]): Rule => ({
    expected: `one of '${choices.join("', '")}'`,
    test: (value) => choices.includes(value as string),
    isEnum: true,
  }),
  /** An object with a method of this name, such as a store or an `AbortSignal`. */
  withMethod: (method: string, expected: string): Rule => ({
    expected,
    test: (value) => typeof (value as Record<string, unknown> | null)?.[method] === 'function',
  }),
  /** A nested options object, whose unknown keys are rejected too. */
  options: (fields: Readonly<Record<string, Rule>>): Rule => ({ ...OBJECT, fields }),
  /** An array whose items are all valid against `item`. An error names the index of the invalid one. */
  arrayOf: (item: Rule): Rule => ({ expected: 'an array', test: Array.isArray, items: { ...item, isRequired: true } }),
  either: (first: Rule, second: Rule): Rule => ({
    ...first,
    expected: `${first.expected}, or ${second.expected}`,
    test: (value) => first.test(value) || second.test(value),
  }),
  required: (rule: Rule): Rule => ({ ...rule, isRequired: true }),
} as const;

/** The rules for `DestinationOptions`, which every destination accepts. */
export const DESTINATION_OPTION_RULES = {
  content: is.oneOf(...CONTENT_POLICIES),
  omit: is.arrayOf(is.string),
} as const;
