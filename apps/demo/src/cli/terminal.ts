import { stripVTControlCharacters } from 'node:util';

/** Control and bidirectional formatting characters, with which a ticket could alter what an approver sees. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}]/gu;

const EXCERPT_LENGTH = 200;

/** Converts a customer's or a model's text to one line without terminal control sequences. */
export function sanitizeText(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, ' ').replace(UNPRINTABLE, '\uFFFD').trim();
}

export function formatExcerpt(text: string): string {
  const line = sanitizeText(text);
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : line;
}

/** Prints a result to stdout. */
export function print(line: string): void {
  console.log(line);
}

/** Prints a status message to stderr, where the traces are printed too. */
export function printStatus(line: string): void {
  console.error(line);
}

/** Resolves at the next Ctrl+C or SIGTERM. */
export function waitForStopSignal(): Promise<unknown> {
  return new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
}

export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function formatCount(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
