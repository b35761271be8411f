// In a stored session, an append-only array starts with the session's items. A run's records omit that prefix.
import { startsWith } from '../common/plain-data.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineLocalKey, type LocalKey } from '../journal/record-key.ts';

/** Set on the node of a graph that holds a stored session: the append-only array at the start of the turn. */
export const SESSION_PREFIX: LocalKey<readonly unknown[]> = defineLocalKey('sessionPrefix');

/** A state value as a run stores it. */
export interface StoredValue {
  readonly value: unknown;
  /** The number of the session's items that precede `value`. */
  readonly inherited?: number | undefined;
}

function getSessionPrefix(journal: JournalNode): readonly unknown[] {
  return journal.findAncestor((node) => node.getLocal(SESSION_PREFIX))?.getLocal(SESSION_PREFIX) ?? [];
}

export function stripSessionPrefix(journal: JournalNode, value: unknown): StoredValue {
  const prefix = Array.isArray(value) ? getSessionPrefix(journal) : [];
  if (prefix.length === 0 || !startsWith(value as unknown[], prefix)) return { value };
  return { value: (value as unknown[]).slice(prefix.length), inherited: prefix.length };
}

export function restoreSessionPrefix(journal: JournalNode, { value, inherited }: StoredValue): unknown {
  return inherited ? [...getSessionPrefix(journal).slice(0, inherited), ...(value as unknown[])] : value;
}
