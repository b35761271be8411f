import { getFieldKind, type FieldKind } from './field-names.ts';
import { findInRange, findInValue, type Field, type Syntax } from './field-values.ts';
import { matchAt, type Detector, type Finding } from './finding.ts';

const QUOTE = String.raw`\\{0,15}["']`;
const NAME = String.raw`[\w-]{2,64}`;

/** What may stand between a name and its separator: quotes, subscripts, emphasis, closing tags, a remark or a type. */
const NAME_SUFFIX = String.raw`(?:${QUOTE}|\[\d{0,4}\]|[\]*\`#”]|</\w{1,8}>| \([\w ]{1,24}\)| is|: ?(?:str|string)|[ \t]){0,12}`;

/** The separator of `name: value`, `name=value` or `"name": value`. A lookbehind captures the name and two words before it. */
const SEPARATOR = new RegExp(
  String.raw`[:=](?<=([?&])?((?:[a-z]{1,12}[ .\[]){0,2}${NAME})(${NAME_SUFFIX}).)(={1,2}(?=\s|${QUOTE})|(?<==)>)?`,
  'gi',
);
const KEY_QUOTE = new RegExp(`(${QUOTE})[ \t]*$`);
/** As in the output of a test runner. */
const TEST_VERDICT = /(?:^| )PASS$/;
const QUERY_SECRET = /^(?:key|sig|(?:x-\w+-)?signature)$/i;
/** In `Password reset link`, the earlier word does not name the value. In `Password for admin`, it does. */
const PASSWORD_AS_MODIFIER = /pass(?:word|wd|phrase|code)s? (?!for |of |confirm|again|hash)/i;

/** The end of a label's emphasis, and the tags and spaces before its value. */
const AFTER_LABEL =
  /(?:\*{1,3}|_{1,3}(?=\s)|`(?=\s))?(?:[ \t]|<\/?(?:b|i|u|p|em|strong|span|code|label|div|td|th|dt|dd|br)\b[^<>]{0,64}>)*/iy;
const SPACES = /[ \t]*/y;
/** Line breaks, and then a code fence, a bullet or a quotation mark of Markdown. It fails before another field or a heading. */
const BEFORE_NEXT_LINE =
  /(?:\r?\n[ \t]*){1,4}(?:```\w{0,16}\r?\n[ \t]*|[-*>] )?(?!\s|#+ |[*_]{0,2}[\w -]{1,64}[*_]{0,2}:[*_]{0,2}(?:\s|$))/y;
/** A YAML block scalar: its indicator, and the lines that are indented at least as far as its first. */
const BLOCK_SCALAR = /([|>][+-]?\r?\n)([ \t]+)[^\r\n"\\]*(?:\r?\n\2[^\r\n"\\]*)*/y;

/** Syntaxes in which no separator joins the name to its value. Each match ends where the value starts. */
const NAME_VALUE_PAIRS: readonly (readonly [Syntax, RegExp])[] = [
  // `--password value`
  ['prose', new RegExp(String.raw`--(?<![\w-]--)(${NAME}) (?![-<])`, 'g')],
  // `{ "name": "password", "value": ... }`, and the same in YAML
  [
    'json',
    new RegExp(
      String.raw`value(?<=\b(?:name|key)(?:${QUOTE})?: ?(?:${QUOTE})?([\w .[\]-]{2,64})(?:${QUOTE})?,?\s{0,64}(?:${QUOTE})?value)(?:${QUOTE})?: ?`,
      'gi',
    ),
  ],
  // A part of a multipart form
  ['setting', new RegExp(String.raw`form-data; name=${QUOTE}([\w.[\]-]{2,64})${QUOTE}\r?\n\r?\n`, 'g')],
];

/** Finds the values of secret fields in text: JSON at any level of escaping, queries, headers, settings and labels. */
export const findSecretFields: Detector = (text, findings) => {
  let position = 0;
  for (let match; (match = matchAt(SEPARATOR, text, position));) {
    position = match.index + match[0].length;
    const { 1: query, 2: name = '' } = match;
    const kind = query && QUERY_SECRET.test(name) ? 'secret' : getLabelKind(name);
    if (kind) position = findAfterSeparator(text, match, kind, findings);
  }
  for (const [syntax, pattern] of NAME_VALUE_PAIRS) {
    position = 0;
    for (let match; (match = matchAt(pattern, text, position));) {
      position = match.index + match[0].length;
      const kind = getFieldKind(match[1]!);
      if (kind) position = findInValue(text, { kind, syntax, index: position }, findings);
    }
  }
};

/** A label is a name with the words before it, which may belong to it (`API key`, `prior authorization`) or not. */
export function getLabelKind(label: string): FieldKind | undefined {
  const kind = getFieldKind(label);
  if (!kind || !label.includes(' ')) return kind;
  const name = label.replace(PASSWORD_AS_MODIFIER, '');
  const lastWord = name.slice(name.lastIndexOf(' ') + 1);
  return getFieldKind(name) && (getFieldKind(lastWord) ?? getFieldKind(name));
}

function findAfterSeparator(text: string, match: RegExpExecArray, kind: FieldKind, findings: Finding[]): number {
  const { 0: separator, 1: query, 2: name = '', 3: suffix = '' } = match;
  const keyQuote = KEY_QUOTE.exec(suffix)?.[1];
  const isLabel = separator === ':' && keyQuote === undefined;
  let index = match.index + separator.length;
  index += matchAt(isLabel ? AFTER_LABEL : SPACES, text, index)![0].length;
  if (isLabel && TEST_VERDICT.test(name)) return index;
  // A comparison reveals a secret only if its operand is a literal.
  if (separator.startsWith('==') && !/["'\\]/.test(text[index] ?? '')) return index;

  let syntax: Field['syntax'] = isLabel ? 'prose' : query ? 'query' : keyQuote ? 'json' : 'setting';
  // A form's body is a query without `?`. The value of an environment variable may contain `&`.
  if (syntax === 'setting' && separator === '=' && kind !== 'header' && /[a-z]/.test(name)) syntax = 'form';
  if (isLabel) {
    const block = kind !== 'phone' && matchAt(BLOCK_SCALAR, text, index);
    if (block) {
      findInRange(text, kind, index + block[1]!.length, index + block[0].length, findings);
      return index + block[0].length;
    }
    const lineBreak = matchAt(BEFORE_NEXT_LINE, text, index)?.[0];
    if (lineBreak) [syntax, index] = ['line', index + lineBreak.length];
  }
  return findInValue(text, { kind, syntax, index, keyQuote }, findings);
}
