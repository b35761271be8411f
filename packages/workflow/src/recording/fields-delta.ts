// Each request to a model repeats the conversation so far. A delta stores only what differs from an earlier request.
import { isPlainArray, isSameData } from '../common/plain-data.ts';

export type Fields = Readonly<Record<string, unknown>>;

export interface FieldsDelta {
  /** The index of the entry with the fields that it builds on. */
  readonly base?: number;
  /** The fields that are new or changed. Of an array that is also in `kept`, the items after the kept ones. */
  readonly fields: Fields;
  /** For an array: how many leading items are those of the base. For any other field: `true`, if it is equal. */
  readonly kept?: Readonly<Record<string, number | true>>;
  /** The arrays that take items from an array of another entry, as a first request does from its session's history. */
  readonly borrowed?: Readonly<Record<string, BorrowedItems>>;
}

interface BorrowedItems {
  readonly entry: number;
  readonly field: string;
  /** For each item: its index in that array, or -1 for the next one in `fields`. A typed array is encoded much faster. */
  readonly indexes: Iterable<number>;
}

/** The fields of the entry at `index`. */
export interface EntryFields {
  readonly index: number;
  readonly fields: Fields;
}

export function createDelta(fields: Fields, base?: EntryFields): FieldsDelta {
  const changed: [string, unknown][] = [];
  const kept: [string, number | true][] = [];
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const previous = base?.fields[name];
    if (isPlainArray(value) && isPlainArray(previous)) {
      let length = 0;
      while (length < value.length && length < previous.length && isSameData(value[length], previous[length])) length++;
      kept.push([name, length]);
      if (length < value.length) changed.push([name, value.slice(length)]);
    } else if (isSameData(value, previous)) kept.push([name, true]);
    else changed.push([name, value]);
  }
  const delta = { fields: Object.fromEntries(changed) };
  return kept.length > 0 ? { base: base!.index, kept: Object.fromEntries(kept), ...delta } : delta;
}

/** Stores the objects that the arrays of `fields` share with those of `source` as indexes. They must be immutable. */
export function createBorrowingDelta(fields: Fields, source: EntryFields): FieldsDelta {
  const own = { ...createDelta(fields).fields };
  const borrowed: Record<string, BorrowedItems> = {};
  for (const [field, sourceItems] of Object.entries(source.fields)) {
    if (!isPlainArray(sourceItems)) continue;
    const sourceIndexes = new Map<unknown, number>();
    sourceItems.forEach((item, index) => sourceIndexes.set(item, index));
    for (const [name, items] of Object.entries(own)) {
      if (!isPlainArray(items) || name in borrowed || !items.some((item) => sourceIndexes.has(item))) continue;
      const indexes = new Int32Array(items.map((item) => sourceIndexes.get(item) ?? -1));
      borrowed[name] = { entry: source.index, field, indexes };
      own[name] = items.filter((_, index) => indexes[index] === -1);
    }
  }
  return { fields: own, borrowed };
}

/** Returns the fields of each entry that has a delta, by index. */
export function expandDeltas(entries: readonly object[]): (Fields | undefined)[] {
  const expanded: (Fields | undefined)[] = [];
  for (const { input } of entries as readonly { input?: FieldsDelta }[]) {
    const kept = Object.entries(input?.kept ?? {}).map(([name, length]) => {
      const previous = expanded[input!.base!]![name];
      const added = (input!.fields[name] ?? []) as unknown[];
      return [name, length === true ? previous : (previous as unknown[]).slice(0, length).concat(added)];
    });
    const borrowed = Object.entries(input?.borrowed ?? {}).map(([name, { entry, field, indexes }]) => {
      const sourceItems = expanded[entry]![field] as unknown[];
      const ownItems = (input!.fields[name] as unknown[]).values();
      return [name, Array.from(indexes, (index) => (index < 0 ? ownItems.next().value : sourceItems[index]))];
    });
    expanded.push(input && { ...input.fields, ...Object.fromEntries([...kept, ...borrowed]) });
  }
  return expanded;
}
