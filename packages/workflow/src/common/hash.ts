/** Returns the first `length` hex digits of the SHA-256 of `text`. */
export function hashText(text: string, length: number): string {
  // Loaded on first use, because importing `node:crypto` would double this package's import time.
  return process.getBuiltinModule('node:crypto').hash('sha256', text).slice(0, length);
}
