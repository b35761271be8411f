// Reads and writes the sample files. Stored keys and values are JSON texts, and appear in a sample unquoted.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The directories of `fixtures`. */
export const FORMATS = ['format-1', 'format-2'];

/** The files of `fixtures/chat`. A transcript has its own format version. */
export const CHAT_FORMATS = ['format-1'];

/** In the past, so that the leases and the deadline in the samples have expired for every reader. */
export const WRITE_TIME = Date.parse('2025-01-01');

const MAX_LINE_LENGTH = 120;

export const getSamplePath = (path) => join(import.meta.dirname, 'fixtures', path);

export const readSample = (path) => JSON.parse(readFileSync(getSamplePath(path), 'utf8'));

/** Formats JSON with short values, row summaries and records each on one line. */
function formatJson(value, indent, isOneLine) {
  const line = JSON.stringify(value);
  if (isOneLine || typeof value !== 'object' || line.length <= MAX_LINE_LENGTH) return line;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const members = Object.entries(value).map(([key, member]) => {
    const label = Array.isArray(value) ? '' : `${JSON.stringify(key)}: `;
    const isRecord = Array.isArray(value) && Array.isArray(member?.[0]);
    return `${indent}  ${label}${formatJson(member, `${indent}  `, isRecord || key === 'row')}`;
  });
  return `${open}\n${members.join(',\n')}\n${indent}${close}`;
}

export function writeSample(path, sample) {
  mkdirSync(dirname(getSamplePath(path)), { recursive: true });
  writeFileSync(getSamplePath(path), `${formatJson(JSON.parse(JSON.stringify(sample)), '')}\n`);
}

function parseExactly(text) {
  const value = JSON.parse(text);
  assert.equal(JSON.stringify(value), text, 'The sample would not restore this text byte for byte');
  return value;
}

/** The record keys of an attachment are plain text, not JSON. */
const hasPlainKeys = (row) => row.id.includes(':attachment:');

/** Returns every row of a store's backend with its records. */
export async function exportEntries(backend) {
  const rows = await backend.find({}, { limit: 100 });
  const entries = await Promise.all(rows.map(({ kind, id }) => backend.read(kind, id)));
  return entries.map(({ row, records }) => ({
    row: { ...row, summary: parseExactly(row.summary) },
    records: [...records].map(([key, value]) => [hasPlainKeys(row) ? key : parseExactly(key), parseExactly(value)]),
  }));
}

export async function importEntries(backend, entries) {
  for (const { row, records } of entries) {
    await backend.write({
      row: { ...row, summary: JSON.stringify(row.summary) },
      expected: undefined,
      clear: false,
      records: new Map(
        records.map(([key, value]) => [hasPlainKeys(row) ? key : JSON.stringify(key), JSON.stringify(value)]),
      ),
    });
  }
}
