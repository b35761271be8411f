// How a run's journal holds its recording.
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily, type RecordFamily } from '../journal/record-key.ts';
import type { ItemsPin } from '../runtime/persistence.ts';
import type { Entry } from './entries.ts';

/** The child of a run's root node that holds the entries, by index. It remains after the run has finished. */
export const RECORDING_NODE = 'recording';

/** The child of that node that holds references, by the index of their entry. */
export const REFERENCES_NODE = 'references';

/** Stands for the field `key` of a `session` entry, which has the session's items from `start` to `length`. */
export interface ItemsReference extends ItemsPin {
  readonly start: number;
}

export const ENTRIES: RecordFamily<Entry> = defineRecordFamily('');
export const REFERENCES: RecordFamily<ItemsReference> = defineRecordFamily('');

/** Returns a restored journal's entries in the order of writing. They are complete if every reference was resolved. */
export async function loadEntries(
  root: JournalNode,
  readItems: (pin: ItemsPin) => Promise<readonly unknown[]>,
): Promise<{ entries: Entry[]; isComplete: boolean }> {
  const node = root.findChild(RECORDING_NODE);
  const entries = node?.getAll(ENTRIES) ?? new Map<string, Entry>();
  const itemsByGeneration = new Map<string, Promise<readonly unknown[]>>();
  let isComplete = true;
  for (const [index, reference] of node?.findChild(REFERENCES_NODE)?.getAll(REFERENCES) ?? []) {
    const items = await itemsByGeneration.getOrInsertComputed(reference.generation, () => readItems(reference));
    isComplete &&= items.length >= reference.length;
    const entry = entries.get(index) as Extract<Entry, { type: 'session' }>;
    const fields = { ...entry.input.fields, [reference.key]: items.slice(reference.start, reference.length) };
    entries.set(index, { ...entry, input: { ...entry.input, fields } });
  }
  return { entries: [...entries].sort(([a], [b]) => Number(a) - Number(b)).map(([, entry]) => entry), isComplete };
}
