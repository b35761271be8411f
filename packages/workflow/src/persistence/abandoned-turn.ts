// A turn is abandoned if its run was cancelled, or its process died, before it was committed. It may have had effects.
import { isDeepEqual } from '@spanloom/sink/util';
import type { Codec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { ITEM_NODE_PREFIX } from '../journal/node-names.ts';
import { defineRecordKey, getStoredKeyPrefix, type RecordKey } from '../journal/record-key.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import { listRecordedResults } from '../runtime/operation-records.ts';
import type { AbandonedTurn } from '../runtime/persistence.ts';
import { REQUESTS, toPendingRequest } from '../runtime/request-records.ts';
import { RECORDING_NODE } from '../recording/stored-entries.ts';
import { RUN_INPUT } from '../runtime/run-lifecycle.ts';
import { SESSION_PREFIX } from '../state/session-prefix.ts';
import { loadState } from '../state/state-records.ts';
import { iterateRows, type Row, type StoreBackend } from './backend.ts';
import { createSessionRow } from './session-storage.ts';
import { readSummary, type SessionSummary } from './summary.ts';

/** In a session's journal: the encoded records of its last turn, after that turn's run has been cleared. */
export const TURN_RECORDS: RecordKey<ReadonlyMap<string, string>> = defineRecordKey('abandoned');

/** Copies the records of a run's unfinished turns to their sessions, so that the run can be cleared. */
export async function saveAbandonedTurns(
  backend: Pick<StoreBackend, 'read' | 'write' | 'find'>,
  codec: Codec,
  run: Row,
): Promise<void> {
  if (run.sessionId === undefined) return;
  for await (const row of iterateRows(backend, { kind: 'session', sessionId: run.sessionId, statuses: ['held'] })) {
    const { runId, place } = readSummary<SessionSummary>(codec, row);
    if (runId !== run.id) continue;
    const prefix = getStoredKeyPrefix(JSON.parse(place) as string[]);
    const records = [...((await backend.read('run', runId))?.records ?? [])].filter(
      ([key]) => key.startsWith(prefix) && !key.startsWith(getStoredKeyPrefix([RECORDING_NODE])),
    );
    if (records.length === 0) continue;
    const buffer = new WriteBuffer(codec);
    new JournalNode(buffer).put(TURN_RECORDS, new Map(records));
    // If this write is refused, a later turn has already read the run's records.
    const write = { row: createSessionRow(row, row), expected: row.revision, clear: false };
    await backend.write({ ...write, records: buffer.takeChanges() });
  }
}

/** Decodes a turn from its run's records. `prefix` is the session's own value of the append-only `key`. */
export function loadAbandonedTurn(
  codec: Codec,
  records: ReadonlyMap<string, string> | undefined,
  { runId, place }: SessionSummary,
  key: string,
  prefix: readonly unknown[],
): AbandonedTurn {
  const turnNode = JournalNode.restore(new WriteBuffer(codec), records).getDescendant(JSON.parse(place) as string[]);
  turnNode.setLocal(SESSION_PREFIX, prefix);
  const state = loadState(turnNode);
  let innermost = { node: turnNode, items: [] as readonly unknown[] };
  // A nested graph extends the array of the graph above it.
  for (const node of turnNode.listSubtree()) {
    const items = loadState(node).get(key) as readonly unknown[] | undefined;
    const { length } = innermost.items;
    if (!items || items.length <= length || !isDeepEqual(items.slice(0, length), innermost.items)) continue;
    innermost = { node, items };
    state.set(key, items);
  }
  const nodes = innermost.node.listSubtree(({ name }) => !name.startsWith(ITEM_NODE_PREFIX));
  const requestNodes = new Set(nodes.flatMap((node) => [node, ...node.children]));
  const requests = [...requestNodes].flatMap((node) => [...node.getAll(REQUESTS).values()]);
  return {
    runId,
    input: turnNode.get(RUN_INPUT)?.value,
    state,
    results: nodes.flatMap(listRecordedResults),
    requests: requests.filter(({ answer, isWithdrawn }) => !answer && !isWithdrawn).map(toPendingRequest),
  };
}
