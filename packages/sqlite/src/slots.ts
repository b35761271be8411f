// All text that may be user data is stored in slots: blobs that are only appended, or overwritten with the same size.
//
// When SQLite deletes or resizes a row, it may move the neighbouring rows to other pages, and it leaves copies of them
// that `secure_delete` never erases. Only a `VACUUM` of the whole file would. A slot never moves, so zeroing it suffices.
import type { Statements } from './statements.ts';

/** Separates the fields of a slot, and pads it. A store's text never contains it. */
const SEPARATOR = '\0';

const MIN_SIZE_STEP = 32;
const SIZES_PER_DOUBLING = 4;

/** A slot is used for text whose rounded size is at least its size divided by this. */
const MAX_OVERSIZE_RATIO = 2;

export const CREATE_SLOT_TABLES = `
  CREATE TABLE spanloom_slots (number INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE spanloom_free_slots (size INTEGER, slot INTEGER, PRIMARY KEY (size, slot)) STRICT, WITHOUT ROWID;
  CREATE TRIGGER spanloom_erase_slot AFTER INSERT ON spanloom_free_slots BEGIN
    UPDATE spanloom_slots SET bytes = zeroblob(new.size) WHERE number = new.slot;
  END;`;

/** Returns the statement that erases a slot and makes it reusable. `slot` is a SQL expression. */
export const buildFreeSlot = (slot: string): string =>
  `INSERT INTO spanloom_free_slots SELECT length(bytes), number FROM spanloom_slots WHERE number = ${slot}`;

/** It moves the other slots, so a `VACUUM` must follow. */
export const DELETE_FREE_SLOTS = `
  DELETE FROM spanloom_slots WHERE number IN (SELECT slot FROM spanloom_free_slots);
  DELETE FROM spanloom_free_slots;`;

const FREE_SLOT = buildFreeSlot('?');
const FIND_FREE_SLOT = 'SELECT size, slot FROM spanloom_free_slots WHERE size BETWEEN ? AND ? ORDER BY size LIMIT 1';
const TAKE_FREE_SLOT = 'DELETE FROM spanloom_free_slots WHERE size = ? AND slot = ?';
const APPEND_SLOT = 'INSERT INTO spanloom_slots (bytes) VALUES (CAST(? || zeroblob(?) AS BLOB))';
const OVERWRITE_SLOT = `
  UPDATE spanloom_slots SET bytes = CAST(?1 || zeroblob(length(bytes) - ?2) AS BLOB)
  WHERE number = ?4 AND length(bytes) BETWEEN ?2 AND ?3`;

/** Stores `fields` in `slot` if it has a suitable size, and otherwise frees it. Returns the slot that holds them. */
export function writeSlot(statements: Statements, fields: readonly string[], slot: number | undefined): number {
  const text = fields.join(SEPARATOR);
  const byteCount = Buffer.byteLength(text);
  const size = roundUpSize(byteCount);
  const maxSize = size * MAX_OVERSIZE_RATIO;
  const overwrite = (target: number): boolean =>
    statements.get(OVERWRITE_SLOT).run(text, byteCount, maxSize, target).changes > 0;

  if (slot !== undefined) {
    if (overwrite(slot)) return slot;
    statements.get(FREE_SLOT).run(slot);
  }
  const free = statements.get(FIND_FREE_SLOT).get(size, maxSize) as { size: number; slot: number } | undefined;
  if (!free) return Number(statements.get(APPEND_SLOT).run(text, size - byteCount).lastInsertRowid);
  statements.get(TAKE_FREE_SLOT).run(free.size, free.slot);
  overwrite(free.slot);
  return free.slot;
}

/** Returns the first `count` fields of a slot. */
export function decodeSlot({ buffer, byteOffset, length }: Uint8Array, count: number): string[] {
  return Buffer.from(buffer, byteOffset, length).toString().split(SEPARATOR, count);
}

/** A small set of sizes lets a freed slot be reused, and lets text grow a little in place. */
function roundUpSize(byteCount: number): number {
  const step = Math.max(MIN_SIZE_STEP, 2 ** Math.floor(Math.log2(byteCount)) / SIZES_PER_DOUBLING);
  return Math.ceil(byteCount / step) * step;
}
