import type { DatabaseSync } from 'node:sqlite';
import type { Page, Row, RowKind, RowQuery, RowWrite } from '@spanloom/workflow';
import { fromSqlRow, SQL_COLUMNS, buildSqlClauses, hashSqlKey, toSqlRow, type SqlRow } from '@spanloom/workflow/sql';
import { runTransaction } from './locking.ts';
import { decodeSlot, writeSlot } from './slots.ts';
import { Statements } from './statements.ts';

/** The fields of a row that are in its slot, in order. */
const SLOT_FIELDS = ['id', 'session_id', 'summary'] as const;

interface RowAddress {
  readonly number: number;
  readonly slot: number;
}

type SelectedRow = Omit<SqlRow, (typeof SLOT_FIELDS)[number]> & RowAddress & { readonly bytes: Uint8Array };

const TABLE_FIELDS = SQL_COLUMNS.filter((column) => !SLOT_FIELDS.some((field) => field === column));
const COLUMNS = `(${TABLE_FIELDS.join(', ')}, slot)`;
const PLACEHOLDERS = `(${TABLE_FIELDS.map(() => '?').join(', ')}, ?)`;
const SLOT_BYTES = '(SELECT bytes FROM spanloom_slots WHERE number = slot) AS bytes';

const FIND_ROW = 'SELECT number, slot, revision, status FROM spanloom_rows WHERE kind = ? AND id_hash = ?';
const SELECT_ROWS = `SELECT *, ${SLOT_BYTES} FROM spanloom_rows`;
const INSERT_ROW = `INSERT INTO spanloom_rows ${COLUMNS} VALUES ${PLACEHOLDERS}`;
const UPDATE_ROW = `UPDATE spanloom_rows SET ${COLUMNS} = ${PLACEHOLDERS} WHERE number = ?`;
const UPDATE_REVISION = 'UPDATE spanloom_rows SET revision = ?, updated_at = ? WHERE number = ?';

const FIND_RECORD = 'SELECT slot FROM spanloom_records WHERE row_number = ? AND key_hash = ?';
const SELECT_RECORDS = `SELECT ${SLOT_BYTES} FROM spanloom_records WHERE row_number = ?`;
const SET_RECORD = 'INSERT INTO spanloom_records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET slot = excluded.slot';
const DELETE_RECORD = 'DELETE FROM spanloom_records WHERE row_number = ? AND key_hash = ?';
const CLEAR_RECORDS = 'DELETE FROM spanloom_records WHERE row_number = ?';

const getPlaceholder = (): string => '?';

/** The store's SQL statements. */
export class Tables {
  readonly #db: DatabaseSync;
  readonly #statements: Statements;

  constructor(db: DatabaseSync) {
    this.#db = db;
    this.#statements = new Statements(db);
  }

  read(kind: RowKind, id: string): { row: Row; records: Map<string, string> } | undefined {
    return runTransaction(this.#db, 'BEGIN', () => {
      const [row] = this.#selectRows({ kind, id });
      if (!row) return undefined;
      const records = this.#statements.get(SELECT_RECORDS).all(row.number) as { bytes: Uint8Array }[];
      return {
        row: decodeRow(row),
        records: new Map(records.map(({ bytes }) => decodeSlot(bytes, 2) as [string, string])),
      };
    });
  }

  write({ row, expected, orStatus, isStep, clear, records }: RowWrite): boolean {
    return runTransaction(this.#db, 'BEGIN IMMEDIATE', () => {
      const stored = this.#statements.get(FIND_ROW).get(row.kind, hashSqlKey(row.id)) as SelectedRow | undefined;
      if (stored?.revision !== expected && !(stored && stored.status === orStatus)) return false;
      // A step updates no indexed column.
      if (stored && isStep) this.#statements.get(UPDATE_REVISION).run(row.revision, row.updatedAt, stored.number);
      const rowNumber = stored && isStep ? stored.number : this.setRow(toSqlRow(row), stored);
      if (clear) this.#statements.get(CLEAR_RECORDS).run(rowNumber);
      for (const [key, value] of records) this.setRecord(rowNumber, key, value);
      return true;
    });
  }

  find(query: RowQuery, page: Page): Row[] {
    return this.#selectRows(query, page).map(decodeRow);
  }

  /** Deletes up to `limit` matching rows (-1 for all) and returns their count. */
  remove(query: RowQuery, limit = -1): number {
    const { text, values } = buildSqlClauses(getPlaceholder, query);
    const sql = `DELETE FROM spanloom_rows WHERE number IN (SELECT number FROM spanloom_rows ${text} LIMIT ?)`;
    return Number(this.#statements.get(sql).run(...values, limit).changes);
  }

  /** Returns the operating system's time in epoch milliseconds, even if the process has replaced `Date`. */
  readClock(): number {
    return this.#statements.get("SELECT round(unixepoch('subsec') * 1000) AS time").get()!.time as number;
  }

  /** Inserts a row, or replaces `stored`, and returns its number. Call it in a transaction. */
  setRow(row: SqlRow, stored?: RowAddress): number {
    const slotFields = SLOT_FIELDS.map((field) => row[field] ?? '');
    const values = [...TABLE_FIELDS.map((field) => row[field]), writeSlot(this.#statements, slotFields, stored?.slot)];
    if (!stored) return Number(this.#statements.get(INSERT_ROW).run(...values).lastInsertRowid);
    this.#statements.get(UPDATE_ROW).run(...values, stored.number);
    return stored.number;
  }

  /** A `value` of `undefined` deletes the record. Call it in a transaction. */
  setRecord(rowNumber: number, key: string, value: string | undefined): void {
    const keyHash = hashSqlKey(key);
    if (value === undefined) return void this.#statements.get(DELETE_RECORD).run(rowNumber, keyHash);
    const previousSlot = this.#statements.get(FIND_RECORD).get(rowNumber, keyHash)?.slot as number | undefined;
    const slot = writeSlot(this.#statements, [key, value], previousSlot);
    if (slot !== previousSlot) this.#statements.get(SET_RECORD).run(rowNumber, keyHash, slot);
  }

  #selectRows(query: RowQuery, page?: Page): SelectedRow[] {
    const { text, values } = buildSqlClauses(getPlaceholder, query, page);
    return this.#statements.get(`${SELECT_ROWS} ${text}`).all(...values) as unknown as SelectedRow[];
  }
}

function decodeRow(row: SelectedRow): Row {
  const [id, sessionId, summary] = decodeSlot(row.bytes, SLOT_FIELDS.length) as [string, string, string];
  return fromSqlRow({ ...row, id, session_id: row.session_hash === null ? null : sessionId, summary });
}
