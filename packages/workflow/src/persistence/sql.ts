import { hashText } from '../common/hash.ts';
import type { Page, Row, RowKind, RowQuery } from './backend.ts';

/**
 * A row as a SQL database stores it. Ids are JSON-escaped, because text columns reject NUL and replace lone surrogates.
 * They are looked up by hash, because an index limits the length of its keys.
 */
export interface SqlRow {
  readonly kind: string;
  readonly id_hash: string;
  readonly id: string;
  readonly owner: string;
  readonly session_hash: string | null;
  readonly session_id: string | null;
  readonly status: string;
  readonly revision: string;
  readonly created_at: number;
  readonly updated_at: number;
  readonly wake_at: number | null;
  readonly summary: string;
}

/** The columns of `SqlRow`, in table order. */
export const SQL_COLUMNS: readonly (keyof SqlRow)[] = [
  'kind',
  'id_hash',
  'id',
  'owner',
  'session_hash',
  'session_id',
  'status',
  'revision',
  'created_at',
  'updated_at',
  'wake_at',
  'summary',
];

const escapeId = (id: string): string => JSON.stringify(id).slice(1, -1);
const unescapeId = (text: string): string => JSON.parse(`"${text}"`) as string;

/** Hashes an id or a record key for an indexed column. */
export function hashSqlKey(text: string): string {
  return hashText(JSON.stringify(text), 32);
}

/** Converts a row to its column values. */
export function toSqlRow(row: Row): SqlRow {
  const { sessionId } = row;
  return {
    kind: row.kind,
    id_hash: hashSqlKey(row.id),
    id: escapeId(row.id),
    owner: escapeId(row.owner),
    session_hash: sessionId === undefined ? null : hashSqlKey(sessionId),
    session_id: sessionId === undefined ? null : escapeId(sessionId),
    status: row.status,
    revision: row.revision,
    created_at: row.createdAt,
    updated_at: row.updatedAt,
    wake_at: row.wakeAt ?? null,
    summary: row.summary,
  };
}

/** The inverse of `toSqlRow`. */
export function fromSqlRow(row: SqlRow): Row {
  return {
    kind: row.kind as RowKind,
    id: unescapeId(row.id),
    owner: unescapeId(row.owner),
    sessionId: row.session_id === null ? undefined : unescapeId(row.session_id),
    status: row.status,
    revision: row.revision,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    wakeAt: row.wake_at ?? undefined,
    summary: row.summary,
  };
}

/** Builds the WHERE clause of a query, and the ORDER BY and LIMIT of a page. `placeholder` receives positions from 1. */
export function buildSqlClauses(
  placeholder: (position: number) => string,
  { kind, id, owner, sessionId, statuses, dueBy, updatedBefore }: RowQuery,
  page?: Page,
): { text: string; values: (string | number)[] } {
  const values: (string | number)[] = [];
  const bind = (value: string | number): string => placeholder(values.push(value));
  const conditions = [
    kind !== undefined && `kind = ${bind(kind)}`,
    id !== undefined && `id_hash = ${bind(hashSqlKey(id))}`,
    owner !== undefined && `owner = ${bind(escapeId(owner))}`,
    sessionId !== undefined && `session_hash = ${bind(hashSqlKey(sessionId))}`,
    statuses && (statuses.length > 0 ? `status IN (${statuses.map(bind).join(', ')})` : 'FALSE'),
    dueBy !== undefined && `wake_at <= ${bind(dueBy)}`,
    updatedBefore !== undefined && `updated_at < ${bind(updatedBefore)}`,
    page?.after && `(created_at, id_hash) < (${bind(page.after.createdAt)}, ${bind(hashSqlKey(page.after.id))})`,
  ];
  const where = `WHERE ${conditions.filter(Boolean).join(' AND ') || 'TRUE'}`;
  const order = page ? ` ORDER BY created_at DESC, id_hash DESC LIMIT ${bind(page.limit)}` : '';
  return { text: where + order, values };
}
