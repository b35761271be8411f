import type { Page, Row, RowKind, RowQuery, StoreBackend } from './backend.ts';
import { createStore } from './create-store.ts';
import type { Store, StoreOptions } from './store.ts';

interface Entry {
  row: Row;
  readonly records: Map<string, string>;
}

/** Creates a store in this process's memory, for tests. It encodes values as the databases do, so it rejects the same ones. */
export function memoryStore(options?: StoreOptions): Store {
  const entries: Record<RowKind, Map<string, Entry>> = { run: new Map(), session: new Map() };

  function findRows(query: RowQuery): Row[] {
    const tables = query.kind ? [entries[query.kind]] : Object.values(entries);
    const candidates = tables.flatMap((table) =>
      query.id === undefined ? [...table.values()] : (table.get(query.id) ?? []),
    );
    return candidates.map(({ row }) => row).filter((row) => isMatch(row, query));
  }

  const backend: StoreBackend = {
    async read(kind, id) {
      const entry = entries[kind].get(id);
      return entry && { row: entry.row, records: new Map(entry.records) };
    },
    async write({ row, expected, orStatus, clear, records }) {
      let entry = entries[row.kind].get(row.id);
      if (entry?.row.revision !== expected && !(entry && entry.row.status === orStatus)) return false;
      if (!entry || clear) entries[row.kind].set(row.id, (entry = { row, records: new Map() }));
      entry.row = row;
      for (const [key, value] of records) {
        if (value === undefined) entry.records.delete(key);
        else entry.records.set(key, value);
      }
      return true;
    },
    async find(query, { limit, after }) {
      const rows = findRows(query).filter((row) => !after || compareNewestFirst(after, row) < 0);
      return rows.sort(compareNewestFirst).slice(0, limit);
    },
    async remove(query) {
      const rows = findRows(query);
      for (const { kind, id } of rows) entries[kind].delete(id);
      return rows.length;
    },
    async close() {},
  };
  return createStore(backend, options);
}

function isMatch(row: Row, { owner, sessionId, statuses, dueBy, updatedBefore }: RowQuery): boolean {
  return (
    (owner === undefined || row.owner === owner) &&
    (sessionId === undefined || row.sessionId === sessionId) &&
    (statuses === undefined || statuses.includes(row.status)) &&
    (dueBy === undefined || (row.wakeAt !== undefined && row.wakeAt <= dueBy)) &&
    (updatedBefore === undefined || row.updatedAt < updatedBefore)
  );
}

function compareNewestFirst(a: NonNullable<Page['after']>, b: NonNullable<Page['after']>): number {
  return b.createdAt - a.createdAt || (a.id === b.id ? 0 : a.id < b.id ? 1 : -1);
}
