export const REDACTED = '[REDACTED]';

/** A range of text to remove, and its replacement. */
export interface Finding {
  readonly start: number;
  readonly end: number;
  readonly mask: string;
}

/** Appends the secrets in `text` to `findings`. */
export type Detector = (text: string, findings: Finding[]) => void;

/** Runs a global or sticky `pattern` from `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The end of a JSON key, at any level of escaping. */
const AFTER_KEY = /(\\*")\s*:\s*$/;
const KEY_END_LENGTH = 24;

/** Replaces every finding. Overlapping findings are merged, so that no part of either stays visible. */
export function replaceFindings(text: string, findings: readonly Finding[]): string {
  let result = '';
  let offset = 0;
  for (const { start, end, mask } of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= offset) {
      // A masked JSON number or object becomes a string, so that the JSON still parses.
      const quote = AFTER_KEY.exec(text.slice(Math.max(offset, start - KEY_END_LENGTH), start))?.[1] ?? '';
      result += text.slice(offset, start) + quote + mask + quote;
    }
    offset = Math.max(offset, end);
  }
  return result + text.slice(offset);
}
