import type { PendingRequest } from '../common/result.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily, type RecordFamily } from '../journal/record-key.ts';

/** A request, in the journal node of the execution that made it. The field names are stored. */
export interface StoredRequest {
  readonly id: string;
  readonly key: string;
  /** Numbers the execution's requests with this key. It is hashed into `id`. */
  readonly index: number;
  /** Numbers all the execution's requests. Absent in format 1. */
  readonly position?: number;
  readonly payload: unknown;
  /** Further fields of the public request, which an extension supplied. */
  readonly fields?: object | undefined;
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  readonly deadline: number | undefined;
  readonly answer?: { readonly value: unknown } | undefined;
  readonly expired?: boolean;
  /** Its handler no longer makes it. The record remains so that its `index` is not reused. */
  readonly isWithdrawn?: boolean;
  /** When it was answered or expired, in the order of its execution's operations. */
  readonly order?: number | undefined;
}

/** By request id. */
export const REQUESTS: RecordFamily<StoredRequest> = defineRecordFamily('asked:');

export function isOverdue({ expired, deadline }: Pick<StoredRequest, 'expired' | 'deadline'>): boolean {
  return expired === true || (deadline !== undefined && deadline <= Date.now());
}

export function isOpen(request: StoredRequest): boolean {
  return !request.answer && !request.isWithdrawn && !isOverdue(request);
}

export function toPendingRequest({ id, fields, payload, createdAt, deadline }: StoredRequest): PendingRequest {
  const request = { id, ...fields, payload, createdAt: new Date(createdAt) };
  return deadline === undefined ? request : { ...request, deadline: new Date(deadline) };
}

/** Returns the requests of `root` and its descendants, in the order of their tasks and items. */
export function listRequests(root: JournalNode): StoredRequest[] {
  const own = [...root.getAll(REQUESTS).values()].sort(
    (a, b) => (a.position ?? -1) - (b.position ?? -1) || a.index - b.index,
  );
  if (!root.hasChildren) return own;
  // By length first, so that `item:10` follows `item:9`.
  const children = [...root.children].sort(({ name: a }, { name: b }) => a.length - b.length || (a < b ? -1 : 1));
  return own.concat(children.flatMap(listRequests));
}

export function listOpenRequests(root: JournalNode): PendingRequest[] {
  return listRequests(root).filter(isOpen).map(toPendingRequest);
}
