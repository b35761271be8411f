import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { loadCodec, type Codec } from '../journal/codec.ts';
import { saveAbandonedTurns } from './abandoned-turn.ts';
import { findRunRow, iterateRows, type Row, type StoreBackend } from './backend.ts';
import { copyPinnedItems, trimCopiedItems } from './pinned-items.ts';
import { AUXILIARY_STATUSES, STATE_STATUSES, type SessionRowSummary } from './session-storage.ts';
import type { StoreClient } from './store-client.ts';
import type { PruneOptions } from './store.ts';
import { readSummary, type SessionSummary } from './summary.ts';

const PRUNE_RULES: OptionRules<PruneOptions> = {
  before: is.required(is.date),
  include: is.arrayOf(is.oneOf('failed', 'aborted', 'sessions')),
};

/** Returns the number of runs and sessions deleted. */
export async function pruneStore({ backend, codecs }: StoreClient, options: PruneOptions): Promise<number> {
  checkOptions('store.prune', options, PRUNE_RULES);
  const { before, include = [] } = options;
  const codec = await loadCodec(codecs);
  const updatedBefore = before.getTime();
  // A session that takes a turn from now on is kept, because its recording may refer to items that were not copied.
  const lastTurnBefore = Math.min(updatedBefore, Date.now() + 1);
  const statuses = ['completed', 'no-output', 'cancelled', ...include.filter((kind) => kind !== 'sessions')];
  const includesSessions = include.includes('sessions');
  let count = 0;

  // A session is still marked as held after its run was cancelled, or failed without committing its turn.
  const held = { kind: 'session', statuses: ['held'], updatedBefore: lastTurnBefore } as const;
  for await (const session of iterateRows(backend, held)) {
    const holder = await findRunRow(backend, readSummary<SessionSummary>(codec, session).runId);
    if (holder?.status === 'running' || holder?.status === 'paused') continue;
    if (includesSessions) {
      await keepPinnedItems(backend, codec, session);
      count += await backend.remove({ ...held, id: session.id });
    } else if (holder && statuses.includes(holder.status)) await saveAbandonedTurns(backend, codec, holder);
  }
  count += await backend.remove({ kind: 'run', statuses, updatedBefore });
  if (includesSessions) {
    const idle = { kind: 'session', statuses: ['idle'], updatedBefore: lastTurnBefore } as const;
    for await (const session of iterateRows(backend, idle)) await keepPinnedItems(backend, codec, session);
    count += await backend.remove(idle);
    await pruneAuxiliaryRows(backend, codec, updatedBefore);
  }
  await trimCopiedItems(backend, codec);
  return count;
}

/** A recorded run may outlive its session, as a failed one does. */
async function keepPinnedItems(backend: StoreBackend, codec: Codec, session: Row): Promise<void> {
  const { pin } = readSummary<SessionSummary>(codec, session);
  if (pin) await copyPinnedItems(backend, codec, session, pin);
}

async function pruneAuxiliaryRows(backend: StoreBackend, codec: Codec, updatedBefore: number): Promise<void> {
  const query = { kind: 'session', statuses: AUXILIARY_STATUSES, updatedBefore } as const;
  for await (const row of iterateRows(backend, query)) {
    const { parentId } = readSummary<SessionRowSummary>(codec, row);
    const parentQuery = { kind: 'session', id: parentId, sessionId: row.sessionId, statuses: STATE_STATUSES } as const;
    if ((await backend.find(parentQuery, { limit: 1 })).length === 0) await backend.remove({ ...query, id: row.id });
  }
}
