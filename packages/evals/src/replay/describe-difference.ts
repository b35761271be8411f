import { inspect, isDeepStrictEqual } from 'node:util';
import { errorMessage } from '@spanloom/sink';
import { escapeForTerminal } from '@spanloom/sink/util';
import type { Difference } from '@spanloom/workflow/replay';

/** The number of characters that are shown on each side of a change. */
const CONTEXT_LENGTH = 60;
const MAX_VALUE_LENGTH = 400;

const SUBJECTS: Record<Difference['kind'], string> = {
  'model-request': 'model request',
  'tool-call': 'tool call',
  effect: 'effect',
  request: 'request',
  output: 'output',
};

/** `error` is the replayed run's failure, which explains a changed status. */
export function describeDifference({ kind, path, expected, actual }: Difference, error: unknown): string {
  const subject = SUBJECTS[kind];
  const location = `in ${path.map((id) => `"${escapeForTerminal(id, 100)}"`).join(' > ')}`;
  if (actual === undefined) return `A recorded ${subject} ${location} did not occur:\n- ${formatValue(expected)}`;
  if (expected === undefined) return `The recording has no such ${subject} ${location}:\n+ ${formatValue(actual)}`;

  const change = findFirstChange(expected, actual, '');
  const [before, after] =
    typeof change.expected === 'string' && typeof change.actual === 'string'
      ? formatTextChange(change.expected, change.actual)
      : [formatValue(change.expected), formatValue(change.actual)];
  const field = change.field && `, at ${escapeForTerminal(change.field.replace(/^\./, ''), 200)}`;
  const isNewFailure = kind === 'output' && change.field === '.status' && error !== undefined;
  const cause = isNewFailure ? `\n${escapeForTerminal(errorMessage(error), MAX_VALUE_LENGTH)}` : '';
  return `The ${subject} ${location} differs from the recording${field}:\n- recorded: ${before}\n+ actual:   ${after}${cause}`;
}

function findFirstChange(
  expected: unknown,
  actual: unknown,
  field: string,
): { field: string; expected: unknown; actual: unknown } {
  const prototype: unknown = expected && Object.getPrototypeOf(expected);
  if (
    (prototype === Object.prototype || prototype === Array.prototype) &&
    actual &&
    Object.getPrototypeOf(actual) === prototype
  ) {
    const [before, after] = [expected, actual] as [Record<string, unknown>, Record<string, unknown>];
    const key = [...Object.keys(before), ...Object.keys(after)].find(
      (each) => !isDeepStrictEqual(before[each], after[each]),
    );
    // The length of `field` also bounds the recursion on cyclic data.
    if (key !== undefined && field.length < MAX_VALUE_LENGTH) {
      return findFirstChange(before[key], after[key], field + (Array.isArray(expected) ? `[${key}]` : `.${key}`));
    }
  }
  return { field, expected, actual };
}

/** Returns the two texts from shortly before their first differing character. */
function formatTextChange(expected: string, actual: string): [string, string] {
  let index = 0;
  while (index < expected.length && expected[index] === actual[index]) index++;
  let suffixLength = 0;
  const maxSuffixLength = Math.min(expected.length, actual.length) - index;
  while (suffixLength < maxSuffixLength && expected.at(-1 - suffixLength) === actual.at(-1 - suffixLength))
    suffixLength++;

  const start = Math.max(0, index - CONTEXT_LENGTH);
  function formatExcerpt(text: string): string {
    const end = Math.min(text.length - suffixLength + CONTEXT_LENGTH, start + MAX_VALUE_LENGTH);
    return `${start > 0 ? '…' : ''}${formatValue(text.slice(start, end).toWellFormed(), Infinity)}${end < text.length ? '…' : ''}`;
  }
  return [formatExcerpt(expected), formatExcerpt(actual)];
}

function formatValue(value: unknown, maxLength = MAX_VALUE_LENGTH): string {
  if (value === undefined) return '(nothing)';
  const text =
    typeof value === 'string'
      ? JSON.stringify(value)
      : inspect(value, { depth: 6, compact: true, breakLength: Infinity });
  return escapeForTerminal(text, maxLength);
}
