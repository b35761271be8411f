import { SpanloomError } from '@spanloom/sink';
import { loadCodec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { getStoredKeyPrefix } from '../journal/record-key.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import { RECORDING_FORMAT, type Recording } from '../recording/entries.ts';
import { toPortableJson } from '../recording/portable-json.ts';
import { loadEntries, RECORDING_NODE } from '../recording/stored-entries.ts';
import type { StoreBackend } from './backend.ts';
import { readPinnedItems } from './pinned-items.ts';
import type { StoreClient } from './store-client.ts';
import { readSummary } from './summary.ts';

const KEY_PREFIX = getStoredKeyPrefix([RECORDING_NODE]);

export function selectRecordingRecords(records: ReadonlyMap<string, string> | undefined): Map<string, string> {
  return new Map(records?.entries().filter(([key]) => key.startsWith(KEY_PREFIX)));
}

export async function loadRecording(client: StoreClient, runId: string): Promise<Recording | undefined> {
  const codec = await loadCodec(client.codecs);
  const stored = await client.backend.read('run', runId);
  const summary = stored && readSummary(codec, stored.row);
  if (!stored || !summary?.isRecorded) return undefined;
  const { owner: workflow, sessionId } = stored.row;
  const journal = JournalNode.restore(new WriteBuffer(codec), selectRecordingRecords(stored.records));
  const { entries, isComplete } = await loadEntries(journal, (pin) => readPinnedItems(client.backend, codec, pin));
  if (entries.length === 0) return undefined;
  if (!isComplete) {
    const message = `The store no longer has the history that run ${runId} started with. The run was deleted meanwhile, or another program changed its session.`;
    throw new SpanloomError('invalid_recording', message);
  }
  return {
    format: RECORDING_FORMAT,
    workflow,
    runId,
    ...(sessionId !== undefined && { sessionId }),
    ...(summary.userId !== undefined && { userId: summary.userId }),
    status: await client.getStatus(stored.row),
    entries: entries.map((entry) => toPortableJson(entry, codec)),
  };
}

/** If a run that has ended has a recording, deletes it and keeps the row. */
export async function deleteRecording(backend: StoreBackend, runId: string): Promise<void> {
  for (let stored; (stored = await backend.read('run', runId)) && selectRecordingRecords(stored.records).size > 0;) {
    const row = { ...stored.row, revision: crypto.randomUUID() };
    if (await backend.write({ row, expected: stored.row.revision, clear: true, records: new Map() })) return;
  }
}
