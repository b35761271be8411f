/** The two kinds of entities that a store holds. */
export type RowKind = 'run' | 'session';

/** A run or a session. `kind` and `id` together are its key. Ids may contain any character. Times are epoch milliseconds. */
export interface Row {
  readonly kind: RowKind;
  readonly id: string;
  /** The id of the workflow or agent. */
  readonly owner: string;
  readonly sessionId: string | undefined;
  readonly status: string;
  /** Changes with every write, and never repeats. */
  readonly revision: string;
  readonly createdAt: number;
  readonly updatedAt: number;
  /** When it is due for `sweep`: the expiry of its lease, or its earliest deadline. */
  readonly wakeAt: number | undefined;
  /** Opaque. Like the records' keys and values, it is well-formed text without NUL, of any length. */
  readonly summary: string;
}

/** One atomic, conditional write of a row and its records. */
export interface RowWrite {
  readonly row: Row;
  /** The revision that the row must have now. `undefined`: there must be no such row. */
  readonly expected: string | undefined;
  /** The write also succeeds if the row has this status, whatever its revision, so that a busy owner cannot starve it. */
  readonly orStatus?: string | undefined;
  /** A hint: the row differs from the stored one only in `revision` and `updatedAt`, so nothing else need be written. */
  readonly isStep?: boolean | undefined;
  /** Deletes all the row's records first. */
  readonly clear: boolean;
  /** Records to set. `undefined` deletes a record, which need not exist. */
  readonly records: ReadonlyMap<string, string | undefined>;
}

/** Matches the rows for which every given field holds. */
export interface RowQuery {
  readonly kind?: RowKind | undefined;
  readonly id?: string | undefined;
  readonly owner?: string | undefined;
  readonly sessionId?: string | undefined;
  readonly statuses?: readonly string[] | undefined;
  /** `wakeAt` is this or earlier. */
  readonly dueBy?: number | undefined;
  /** `updatedAt` is earlier than this. */
  readonly updatedBefore?: number | undefined;
}

/** A page of the results of `find`. */
export interface Page {
  readonly limit: number;
  /** Starts after this row. */
  readonly after?: Pick<Row, 'createdAt' | 'id'> | undefined;
}

/** The operations that a database implements. `createStore` builds leases, conflicts and formats on them. */
export interface StoreBackend {
  /** Returns a consistent snapshot of a row and its records. */
  read(
    kind: RowKind,
    id: string,
  ): Promise<{ readonly row: Row; readonly records: ReadonlyMap<string, string> } | undefined>;
  /** Writes atomically. Returns `false`, and writes nothing, if the row's revision is not `expected`. */
  write(write: RowWrite): Promise<boolean>;
  /** Returns matching rows ordered by `createdAt`, newest first, and then by `id` in any fixed order. */
  find(query: RowQuery, page: Page): Promise<Row[]>;
  /** Deletes the matching rows with their records, and returns the number of rows. */
  remove(query: RowQuery): Promise<number>;
  /** Returns the database's time in epoch milliseconds, by which leases expire. Default: each process's own clock. */
  now?(): Promise<number>;
  /** Releases the database connection. */
  close(): Promise<void>;
}

const PAGE_SIZE = 200;

/** Iterates over all matching rows, one page at a time. */
export async function* iterateRows(
  backend: Pick<StoreBackend, 'find'>,
  query: RowQuery,
  after?: Page['after'],
): AsyncGenerator<Row> {
  for (;;) {
    const rows = await backend.find(query, { limit: PAGE_SIZE, after });
    yield* rows;
    if (rows.length < PAGE_SIZE) return;
    after = rows.at(-1);
  }
}

export async function findRow(
  backend: Pick<StoreBackend, 'find'>,
  kind: RowKind,
  id: string,
): Promise<Row | undefined> {
  return (await backend.find({ kind, id }, { limit: 1 }))[0];
}

export function findRunRow(backend: StoreBackend, id: string): Promise<Row | undefined> {
  return findRow(backend, 'run', id);
}
