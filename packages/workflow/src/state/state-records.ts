import { isPlainArray } from '../common/plain-data.ts';
import { appendPath } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily, defineRecordKey, type RecordFamily, type RecordKey } from '../journal/record-key.ts';
import { SavedArray } from './saved-array.ts';
import { restoreSessionPrefix, stripSessionPrefix, type StoredValue } from './session-prefix.ts';

/**
 * `state` holds the committed values. `settled` holds those of an uncommitted step, with its recorded updates applied.
 * `subtree` holds the same for one execution in that step.
 */
type StateKind = 'state' | 'settled' | 'subtree';

/** Each state key has one of these records. */
const VALUES: Record<StateKind, RecordFamily<StoredValue>> = {
  state: defineRecordFamily('state:'),
  settled: defineRecordFamily('settled:'),
  subtree: defineRecordFamily('subtree:'),
};

/** The items that were appended to an array follow in segments, numbered from 1. */
const getSegmentKey = (kind: StateKind, key: string, number: number): RecordKey<{ value: unknown[] }> =>
  defineRecordKey(`${kind}+${number}:${key}`);

export const labelStateKey = (key: string): string => `the state key "${key}"`;

function listSegments(journal: JournalNode, kind: StateKind, key: string): unknown[][] {
  const segments: unknown[][] = [];
  for (let next; (next = journal.get(getSegmentKey(kind, key, segments.length + 1)));) segments.push(next.value);
  return segments;
}

export function loadState(journal: JournalNode, kind: StateKind = 'state'): Map<string, unknown> {
  const state = new Map<string, unknown>();
  for (const [key, stored] of journal.getAll(VALUES[kind])) {
    const value = restoreSessionPrefix(journal, stored);
    const segments = listSegments(journal, kind, key);
    state.set(key, segments.length === 0 ? value : [value, ...segments].flat());
  }
  return state;
}

/** Replaces the saved state after a migration. That runs before the session is read, so `state` has no session prefix. */
export function replaceState(journal: JournalNode, state: ReadonlyMap<string, unknown>): void {
  const previous = journal.getAll(VALUES.state);
  for (const key of previous.keys()) deleteStateKey(journal, 'state', key);
  for (const [key, value] of state) {
    journal.put(VALUES.state(key), { value, inherited: previous.get(key)?.inherited }, labelStateKey(key));
  }
}

export function deleteStateKey(journal: JournalNode, kind: StateKind, key: string): void {
  journal.delete(VALUES[kind](key));
  for (let number = 1; journal.delete(getSegmentKey(kind, key, number));) number++;
}

interface SavedKey {
  /** The encoded value, while it has no segments. */
  text: string | undefined;
  segmentCount: number;
  readonly array: SavedArray | undefined;
}

/** Saves state incrementally: nothing for an unchanged key, and only the new items of an array that has grown. */
export class StateWriter {
  readonly #journal: JournalNode;
  readonly #kind: StateKind;
  readonly #appendOnlyKey: string | undefined;
  readonly #saved = new Map<string, SavedKey>();

  /** `loaded` is the state that the journal already holds, before any handler could mutate it. */
  constructor(journal: JournalNode, kind: StateKind, appendOnlyKey?: string, loaded?: ReadonlyMap<string, unknown>) {
    this.#journal = journal;
    this.#kind = kind;
    this.#appendOnlyKey = appendOnlyKey;
    for (const [key, value] of loaded ?? []) {
      const segmentCount = listSegments(journal, kind, key).length;
      this.#saved.set(key, { text: undefined, segmentCount, array: this.#snapshotArray(key, value) });
    }
  }

  save(state: ReadonlyMap<string, unknown>, keys: Iterable<string>): void {
    for (const key of keys) {
      const value = state.get(key);
      if (!this.#saveSegment(key, value)) this.#saveValue(key, value);
    }
  }

  #saveSegment(key: string, value: unknown): boolean {
    const saved = this.#saved.get(key);
    if (!saved?.array || !isPlainArray(value) || !saved.array.isPrefixOf(value)) return false;
    const start = saved.array.length;
    if (value.length === start) return true;
    if (!saved.array.extendTo(value)) return false;
    const shiftIndex = (path: string): string =>
      path.replace(/^\.value\[(\d+)\]/, (_, index) => `[${start + Number(index)}]`);
    saved.text = undefined;
    const segmentKey = getSegmentKey(this.#kind, key, ++saved.segmentCount);
    this.#journal.put(segmentKey, { value: value.slice(start) }, (path) =>
      appendPath(labelStateKey(key), shiftIndex(path)),
    );
    return true;
  }

  #saveValue(key: string, value: unknown): void {
    const journal = this.#journal;
    const stored = key === this.#appendOnlyKey ? stripSessionPrefix(journal, value) : { value };
    const text = journal.buffer!.encode(stored, labelStateKey(key));
    if (text !== this.#saved.get(key)?.text) {
      deleteStateKey(journal, this.#kind, key);
      journal.putEncoded(VALUES[this.#kind](key), stored, text);
    }
    this.#saved.set(key, { text, segmentCount: 0, array: this.#snapshotArray(key, value) });
  }

  #snapshotArray(key: string, value: unknown): SavedArray | undefined {
    const array = new SavedArray(key === this.#appendOnlyKey);
    return isPlainArray(value) && array.extendTo(value) ? array : undefined;
  }
}
