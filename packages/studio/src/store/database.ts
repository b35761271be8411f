import type { DatabaseSync, StatementSync } from 'node:sqlite';

export type Parameter = string | number | Uint8Array | null;

/** A SQLite connection with a cache of prepared statements. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    // Bun 1.3 has no node:sqlite, so a static import would make this package fail to load there.
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
    this.#sqlite = new DatabaseSync(path, { timeout: 5000 });
  }

  /** Runs statements that take no parameters. */
  execute(sql: string): void {
    this.#sqlite.exec(sql);
  }

  #prepare(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#sqlite.prepare(sql));
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#prepare(sql).run(...parameters).changes);
  }

  getRows<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** Returns the first column of the first row. */
  getValue<Value>(sql: string, ...parameters: Parameter[]): Value | undefined {
    return Object.values(this.#prepare(sql).get(...parameters) ?? {})[0] as Value | undefined;
  }

  /** Returns the new row's id. */
  insert(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#prepare(sql).run(...parameters).lastInsertRowid);
  }

  /** Returns the parsed `json` column of each row. */
  getJsonRows<Item>(sql: string, ...parameters: Parameter[]): Item[] {
    return this.getRows<{ json: string }>(sql, ...parameters).map((row) => JSON.parse(row.json) as Item);
  }

  /** Inside a transaction, `operation` becomes part of that one. */
  runTransaction(operation: () => void): void {
    if (this.#sqlite.isTransaction) return operation();
    this.#sqlite.exec('BEGIN IMMEDIATE');
    try {
      operation();
    } catch (error) {
      // After a full disk, SQLite has already rolled back, and a second rollback would mask the error.
      if (this.#sqlite.isTransaction) this.#sqlite.exec('ROLLBACK');
      throw error;
    }
    this.#sqlite.exec('COMMIT');
  }

  /** Runs `read` on one snapshot, whatever another process commits meanwhile. */
  readSnapshot<Result>(read: () => Result): Result {
    this.#sqlite.exec('BEGIN');
    try {
      return read();
    } finally {
      if (this.#sqlite.isTransaction) this.#sqlite.exec('COMMIT');
    }
  }

  close(): void {
    this.#sqlite.close();
  }
}
