import { readFile, stat } from 'node:fs/promises';
import { UsageError } from './usage-error.ts';

export interface TicketInput {
  /** The ticket's id, or its line number. */
  readonly label: string;
  readonly text: string;
}

export interface TicketBatch {
  readonly tickets: TicketInput[];
  /** One message for each invalid line. */
  readonly problems: string[];
}

const MAX_FILE_MEBIBYTES = 64;
const MAX_CHARACTERS = 100_000;

/** The field names that helpdesk exports use for a ticket's subject and text. */
const SUBJECT_KEYS = ['subject', 'title'];
const TEXT_KEYS = ['text', 'body', 'message', 'description', 'content', 'ticket'];

export function createSingleTicketBatch(text: string): TicketBatch {
  return { tickets: [{ label: 'Ticket', text: validateTicketText(text) }], problems: [] };
}

/** Reads JSON Lines. An invalid line is reported in `problems`, and does not affect the others. */
export async function readTickets(path: string): Promise<TicketBatch> {
  const batch: TicketBatch = { tickets: [], problems: [] };
  const text = await readUtf8File(path);
  // Parsed line by line, a multi-line JSON array would yield only its last item.
  if (/^\s*\[\s*[\r\n]/.test(text)) {
    throw new UsageError(
      `${path}, line 1: This starts a JSON array. Put each ticket on a line of its own, as jq -c '.[]' does.`,
    );
  }
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    if (line.trim() === '') continue;
    try {
      batch.tickets.push(parseTicket(line.trim(), index + 1));
    } catch (error) {
      batch.problems.push(`${path}, line ${index + 1}: ${(error as Error).message}`);
    }
  }
  if (batch.tickets.length + batch.problems.length === 0) throw new UsageError(`${path} has no tickets in it.`);
  return batch;
}

async function readUtf8File(path: string): Promise<string> {
  let bytes: Uint8Array | undefined;
  try {
    if ((await stat(path)).size <= MAX_FILE_MEBIBYTES * 2 ** 20) bytes = await readFile(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = { ENOENT: 'there is no such file', EISDIR: 'it is a directory' }[code!] ?? code;
    throw new UsageError(`Cannot read ${path}: ${reason}.`);
  }
  if (!bytes) throw new UsageError(`${path} is over ${MAX_FILE_MEBIBYTES} MiB. Split it into smaller files.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function parseTicket(line: string, lineNumber: number): TicketInput {
  const value = parseJsonLine(line);
  if (Array.isArray(value)) throw new UsageError('This is an array. Put each ticket on a line of its own.');
  const entries = Object.entries(typeof value === 'string' ? { text: value } : (value ?? {}));
  const fields = new Map(entries.map(([key, field]) => [key.trim().toLowerCase(), field as unknown]));
  const findField = (keys: string[]): unknown =>
    keys.map((key) => fields.get(key)).find((field) => (field ?? '') !== '');
  const parts = [findField(SUBJECT_KEYS), findField(TEXT_KEYS)].filter((part) => part !== undefined);
  if (parts.length === 0 || !parts.every((part) => typeof part === 'string')) {
    throw new UsageError('A ticket needs its "text", as a string.');
  }
  const id = findField(['id']);
  const label = typeof id === 'string' || typeof id === 'number' ? String(id) : `Line ${lineNumber}`;
  return { label, text: validateTicketText(parts.join('\n\n')) };
}

function parseJsonLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new UsageError(
      'This is not JSON. Each line must be one whole ticket, such as {"text": "Where is my order?"}.',
    );
  }
}

function validateTicketText(text: string): string {
  if (text.trim() === '') throw new UsageError('The ticket is empty.');
  if (text.length <= MAX_CHARACTERS) return text;
  throw new UsageError(`The ticket is over ${MAX_CHARACTERS.toLocaleString('en')} characters. Shorten it.`);
}
