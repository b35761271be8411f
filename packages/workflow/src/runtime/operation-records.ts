// The journal records of a handler's operations. Record names and field names are stored.
import type { JournalNode } from '../journal/journal-node.ts';
import { CHILD_NODE_PREFIX, ITEM_NODE_PREFIX } from '../journal/node-names.ts';
import { defineLocalKey, defineRecordFamily, defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import type { ChildWrites } from '../state/child-writes.ts';
import type { EffectState } from '../state/effect-state.ts';
import type { StoredValue } from '../state/session-prefix.ts';

interface SettledOperation {
  /** When it settled, among the operations of its execution. Absent if they cannot be replayed, and in format 1. */
  readonly order?: number | undefined;
  readonly writes?: ChildWrites<StoredValue> | undefined;
  /** For a `once` whose function used the state. */
  readonly state?: EffectState | undefined;
}

export interface RecordedResult extends SettledOperation {
  readonly value: unknown;
}

export interface RecordedFailure extends SettledOperation {
  readonly error: unknown;
}

const EFFECT_PREFIX = 'once:';
const ALL_RECORDS = defineRecordFamily<unknown>('');
const ORDER_COUNTER = defineLocalKey<{ next: number }>('orderCounter');

export const getEffectName = (key: string): string => EFFECT_PREFIX + key;

/** An operation's result has the operation's name. A child's replaces the node of that name. */
export const getResultKey = (name: string): RecordKey<RecordedResult> => defineRecordKey(name);

/** `occurrence` is the number of earlier calls with this name in the same attempt, all of which failed. */
export const getFailureKey = (name: string, occurrence: number): RecordKey<RecordedFailure> =>
  defineRecordKey(`failed:${occurrence}:${name}`);

/** Returns an `order` that follows all those in `node`. */
export function takeOrder(node: JournalNode): number {
  let counter = node.getLocal(ORDER_COUNTER);
  if (!counter) {
    const orders = node.getAll(ALL_RECORDS).values();
    const last = orders.reduce<number>((max, record) => Math.max(max, (record as SettledOperation).order ?? -1), -1);
    node.setLocal(ORDER_COUNTER, (counter = { next: last + 1 }));
  }
  return counter.next++;
}

/** Returns the results of a node's effects and children. Those of effects come first, in the order in which they settled. */
export function listRecordedResults(node: JournalNode): unknown[] {
  return [EFFECT_PREFIX, CHILD_NODE_PREFIX, ITEM_NODE_PREFIX].flatMap((prefix) => {
    const records = [...node.getAll(defineRecordFamily<RecordedResult>(prefix)).values()];
    return records.sort((a, b) => (a.order ?? 0) - (b.order ?? 0)).map(({ value }) => value);
  });
}
