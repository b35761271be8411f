import type { DatabaseSync, StatementSync } from 'node:sqlite';

/** The prepared statements of a connection, by their SQL text. */
export class Statements {
  readonly #db: DatabaseSync;
  readonly #prepared = new Map<string, StatementSync>();

  constructor(db: DatabaseSync) {
    this.#db = db;
  }

  get(sql: string): StatementSync {
    return this.#prepared.getOrInsertComputed(sql, () => this.#db.prepare(sql));
  }
}
