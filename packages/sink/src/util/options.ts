import { SpanloomError } from '../errors.ts';
import { is, type Rule } from './option-rules.ts';
import { escapeForTerminal } from './terminal.ts';

/** One rule for each key of `Options`, so that adding an option without a rule is a compile error. */
export type OptionRules<Options> = { readonly [Key in keyof Options]-?: Rule };

/** Short and without digits, so not a credential. */
const ENUM_LIKE = /^[a-z_/ -]{0,20}$/i;

/**
 * Creates the `invalid_option` error for `option` of `owner`, which is a function name or an executor id.
 * `received` is printed verbatim, so it must not contain a credential or content.
 */
export function createOptionError(owner: string, option: string, expected: string, received?: string): SpanloomError {
  const suffix = received === undefined ? '' : `, received ${received}`;
  return new SpanloomError(
    'invalid_option',
    `Invalid option "${option}" for "${owner}": expected ${expected}${suffix}.`,
  );
}

/** Throws `invalid_option` if `value` violates `rule`. */
export function checkOption(owner: string, option: string, value: unknown, rule: Rule): void {
  if (value === undefined ? rule.isRequired : !rule.test(value)) {
    throw createOptionError(owner, option, rule.expected, describeValue(value, rule));
  }
  if (rule.fields && is.object.test(value)) checkFields(owner, `${option}.`, value as object, rule.fields);
  if (rule.items && Array.isArray(value)) {
    for (const [index, item] of value.entries()) checkOption(owner, `${option}[${index}]`, item, rule.items);
  }
}

/** Throws `invalid_option` if `options` is not an object, has a key without a rule, or violates a rule. */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options | undefined,
  rules: OptionRules<NoInfer<Options>>,
): asserts options is Options {
  if (!is.object.test(options)) {
    const expected = `an object with any of the keys ${Object.keys(rules).join(', ')}`;
    throw createOptionError(owner, 'options', expected, describeValue(options, is.object));
  }
  checkFields(owner, '', options!, rules);
}

function checkFields(owner: string, prefix: string, options: object, rules: Readonly<Record<string, Rule>>): void {
  const values = options as Record<string, unknown>;
  for (const key of Object.keys(values)) {
    if (Object.hasOwn(rules, key) || values[key] === undefined) continue;
    const message = `Unknown option "${prefix}${escapeForTerminal(key, 40)}" for "${owner}": expected one of ${Object.keys(rules).join(', ')}.`;
    throw new SpanloomError('invalid_option', message);
  }
  for (const key in rules) {
    const rule = rules[key]!;
    if (values[key] !== undefined || rule.isRequired) checkOption(owner, prefix + key, values[key], rule);
  }
}

/** Shows numbers, booleans and misspelled enum values. Of any other value, which may be a credential, only the type. */
function describeValue(value: unknown, { isEnum }: Rule): string {
  if (value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean') {
    return String(value);
  }
  if (value === '' || (isEnum && typeof value === 'string' && ENUM_LIKE.test(value))) return `'${value}'`;
  if (typeof value !== 'object') return `a ${typeof value}`;
  return Array.isArray(value) ? 'an array' : 'an object';
}
