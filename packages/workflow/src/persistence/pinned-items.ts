// A recording refers to the history that its turn started with, because a copy for each turn would take quadratic space.
//
// The referenced items are pinned: they are the start of the session's array for as long as its `generation` lasts. When
// the session replaces or loses them, they are copied to a row that holds only what recordings still need.
import type { Codec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { getStoredKeyPrefix } from '../journal/record-key.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import { RECORDING_NODE, REFERENCES_NODE } from '../recording/stored-entries.ts';
import type { ItemsPin } from '../runtime/persistence.ts';
import { loadState } from '../state/state-records.ts';
import { findRow, iterateRows, type Row, type StoreBackend } from './backend.ts';
import { createSessionRow, PINNED_STATUS } from './session-storage.ts';
import { FORMAT, readSummary, type SessionSummary } from './summary.ts';

type Storage = Pick<StoreBackend, 'read' | 'write' | 'find' | 'remove'>;
type RowIdentity = Pick<Row, 'id' | 'owner' | 'sessionId'>;

/** The recording of `runId` needs the first `length` items of `generation`. */
interface Reference {
  readonly runId: string;
  readonly generation: string;
  readonly length: number;
}

/** A copy names one recording that needs all of it, so that a trim reads no other while that one exists. */
type CopySummary = Reference & { readonly format: number };

const ITEMS_RECORD = 'items';
const REFERENCE_KEY_PREFIX = getStoredKeyPrefix([RECORDING_NODE, REFERENCES_NODE]);

const getCopyRowId = (generation: string): string => JSON.stringify(['pinned', generation]);

/** Returns the items of a generation. It is empty if the store no longer has them. */
export async function readPinnedItems(
  storage: Storage,
  codec: Codec,
  { rowId, key, generation }: ItemsPin,
): Promise<readonly unknown[]> {
  // The session comes first, because items are copied from it before it drops them.
  const session = await storage.read('session', rowId);
  if (session && readSummary<SessionSummary>(codec, session.row).pin?.generation === generation) {
    return loadState(JournalNode.restore(new WriteBuffer(codec), session.records)).get(key) as unknown[];
  }
  return await readCopy(storage, codec, getCopyRowId(generation));
}

/** Copies the items that recordings still need to their own row. Call it before `session` drops them in the store. */
export async function copyPinnedItems(
  storage: Storage,
  codec: Codec,
  session: RowIdentity,
  pin: ItemsPin,
): Promise<void> {
  const reference = await findLongestReference(storage, codec, session.sessionId!, pin);
  if (!reference) return;
  const items = await readPinnedItems(storage, codec, pin);
  const identity = { ...session, id: getCopyRowId(pin.generation) };
  // The row exists if an earlier write of the session failed after this step.
  for (;;) {
    const row = await findRow(storage, 'session', identity.id);
    if (row && readSummary<CopySummary>(codec, row).length >= reference.length) return;
    if (await writeCopy(storage, codec, identity, reference, items, row)) break;
  }
  // If the recording was deleted meanwhile, its own trim ran before this copy existed.
  await trimCopy(storage, codec, await findRow(storage, 'session', identity.id));
}

/** Deletes the copied items that no recording needs, of one session or of all. */
export async function trimCopiedItems(storage: Storage, codec: Codec, sessionId?: string): Promise<void> {
  const query = { kind: 'session', sessionId, statuses: [PINNED_STATUS] } as const;
  for await (const row of iterateRows(storage, query)) await trimCopy(storage, codec, row);
}

async function trimCopy(storage: Storage, codec: Codec, copyRow: Row | undefined): Promise<void> {
  // Another process may trim the row between the read and the write.
  for (let row = copyRow; row; row = await findRow(storage, 'session', row.id)) {
    const stored = readSummary<CopySummary>(codec, row);
    const knownReferences = await listReferences(storage, codec, stored.runId, stored.generation);
    if (knownReferences.some(({ length }) => length >= stored.length)) return;
    const reference = await findLongestReference(storage, codec, row.sessionId!, stored);
    if (!reference) await storage.remove({ kind: 'session', id: row.id, statuses: [PINNED_STATUS] });
    else if (await writeCopy(storage, codec, row, reference, await readCopy(storage, codec, row.id), row)) return;
  }
}

/** Searches a session's recordings, from the newest, until one needs all `length` items of `generation`. */
async function findLongestReference(
  storage: Storage,
  codec: Codec,
  sessionId: string,
  { generation, length }: Pick<ItemsPin, 'generation' | 'length'>,
): Promise<Reference | undefined> {
  let longest: Reference | undefined;
  for await (const run of iterateRows(storage, { kind: 'run', sessionId })) {
    for (const reference of await listReferences(storage, codec, run.id, generation)) {
      if (reference.length >= length) return { ...reference, length };
      if (reference.length > (longest?.length ?? 0)) longest = reference;
    }
  }
  return longest;
}

async function listReferences(storage: Storage, codec: Codec, runId: string, generation: string): Promise<Reference[]> {
  const records = (await storage.read('run', runId))?.records ?? [];
  return [...records]
    .filter(([key]) => key.startsWith(REFERENCE_KEY_PREFIX))
    .map(([, text]) => codec.decode(text) as ItemsPin)
    .filter((pin) => pin.generation === generation)
    .map(({ length }) => ({ runId, generation, length }));
}

async function readCopy(storage: Storage, codec: Codec, rowId: string): Promise<unknown[]> {
  const text = (await storage.read('session', rowId))?.records.get(ITEMS_RECORD);
  return text === undefined ? [] : (codec.decode(text) as unknown[]);
}

/** Stores the `items` that `reference` needs. Returns `false` if the stored row is no longer `previous`. */
function writeCopy(
  storage: Storage,
  codec: Codec,
  { id, owner, sessionId }: RowIdentity,
  reference: Reference,
  items: readonly unknown[],
  previous: Row | undefined,
): Promise<boolean> {
  const summary = codec.encode({ format: FORMAT, ...reference } satisfies CopySummary);
  return storage.write({
    row: createSessionRow({ id, owner, sessionId, status: PINNED_STATUS, summary }, previous),
    expected: previous?.revision,
    clear: false,
    records: new Map([[ITEMS_RECORD, codec.encode(items.slice(0, reference.length))]]),
  });
}
