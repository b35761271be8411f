import { checkOption, is } from '@spanloom/sink/util';
import { findPatterns } from './detectors.ts';
import { decodeJsonEscapes, decodeWebEscapes, toAsciiVariants } from './escapes.ts';
import { isSecretField, mayContainField } from './field-names.ts';
import { REDACTED, replaceFindings, type Detector, type Finding } from './finding.ts';
import { findMarkupFields } from './markup-fields.ts';
import { memoize } from './memoize.ts';
import { findSecretFields } from './secret-fields.ts';
import { types } from './values.ts';

/** Every match of a regular expression is masked. A function receives the text after all other masking, and returns its replacement. */
export type RedactionRule = RegExp | ((text: string) => string);

/** Masks secrets in text. Pass it to `toJson` as `mask` to mask any value. */
export interface Masker {
  /** Returns `text` with its secrets masked, or `undefined` if a rule threw or did not return a string. */
  text(text: string): string | undefined;
  /** True if a field's `name` makes its whole `value` a secret. */
  hides(name: string, value: unknown): boolean;
}

/** Text that no built-in detector can match. Most keys, roles and counts are, and skip the scan. */
const TRIVIAL_TEXT = /^(?:[a-z_]{0,15}|[\d.]{0,7})$/;

/**
 * Creates a masker for personal data and secrets, and for whatever `rules` add.
 *
 * @throws `invalid_option` if `rules` is not an array of regular expressions and functions.
 */
export function createMasker(rules: readonly RedactionRule[] = []): Masker {
  const regExpRule = { expected: 'a regular expression', test: types.isRegExp };
  checkOption('createMasker', 'redact', rules, is.arrayOf(is.either(regExpRule, is.function)));
  const customDetectors = rules.filter((rule) => typeof rule !== 'function').map(createRuleDetector);
  const functionRules = rules.filter((rule) => typeof rule === 'function');

  function findSecrets(text: string): Finding[] {
    const findings: Finding[] = [];
    for (const detect of customDetectors) detect(text, findings);
    findBuiltInSecrets(text, findings);
    // Both forms are searched, because a decoded `%20` or `%26` would end a value early.
    const decoded = decodeWebEscapes(text);
    if (!decoded) return findings;
    const decodedFindings: Finding[] = [];
    findBuiltInSecrets(decoded.text, decodedFindings);
    return findings.concat(decodedFindings.map(decoded.mapToOriginal));
  }

  const maskSecrets = memoize((text) => {
    const unescaped = decodeJsonEscapes(text);
    const findings = unescaped ? findSecrets(unescaped.text).map(unescaped.mapToOriginal) : findSecrets(text);
    // A backslash need not be an escape: a rule may be written for `CORP\nancy`.
    if (unescaped) for (const detect of customDetectors) detect(text, findings);
    return findings.length === 0 ? text : replaceFindings(text, findings);
  });

  return {
    hides: isSecretField,
    text(text) {
      try {
        let maskedText = customDetectors.length === 0 && TRIVIAL_TEXT.test(text) ? text : maskSecrets(text);
        for (const rule of functionRules) {
          const result: unknown = rule(maskedText);
          // The unhandled rejection of an `async` rule would terminate the process.
          if (result instanceof Promise) result.catch(() => {});
          if (typeof result !== 'string') return undefined;
          maskedText = result;
        }
        return maskedText;
      } catch {
        return undefined;
      }
    },
  };
}

function findBuiltInSecrets(original: string, findings: Finding[]): void {
  const text = toAsciiVariants(original);
  findPatterns(text, findings);
  if (!mayContainField(text)) return;
  findSecretFields(text, findings);
  findMarkupFields(text, findings);
}

function createRuleDetector(rule: RegExp): Detector {
  const globalPattern = new RegExp(rule.source, `${rule.flags.replace(/[gy]/g, '')}g`);
  return (text, findings) => {
    for (const { 0: match, index } of text.matchAll(globalPattern)) {
      if (match !== '') findings.push({ start: index, end: index + match.length, mask: REDACTED });
    }
  };
}
