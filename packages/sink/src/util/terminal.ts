// Control characters, line and paragraph separators, and bidirectional formatting marks.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

/** Truncates `text` to `maxLength` and escapes it, so that a terminal prints it literally on one line. */
export function escapeForTerminal(text: string, maxLength: number): string {
  const truncated = text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
  return truncated.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Writes a warning to stderr. Never throws. */
export function logWarning(message: string): void {
  try {
    console.warn(`spanloom: ${message}`);
  } catch {
    // The console is the last channel, so this failure cannot be reported.
  }
}
