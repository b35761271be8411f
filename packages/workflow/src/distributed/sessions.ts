// Sessions are in a store, while the runs that take their turns are in the scheduler.
import type { RunResult } from '../common/result.ts';
import { loadCodec, type Codec } from '../journal/codec.ts';
import { saveAbandonedTurns } from '../persistence/abandoned-turn.ts';
import type { SessionStorage } from '../persistence/session-storage.ts';
import { readSummary, type SessionSummary } from '../persistence/summary.ts';
import type { SavedRun } from './protocol.ts';
import type { RunDirectory, WorkerContext } from './worker-context.ts';

type StoredRun = Awaited<ReturnType<SessionStorage['read']>>;

function toStoredRun(saved: SavedRun | undefined): StoredRun {
  return saved?.row && { row: saved.row, records: new Map(Object.entries(saved.records)) };
}

/** Returns the worker's session storage, which looks for a run in the scheduler first. */
export function createSessionStorage(
  worker: WorkerContext,
  runs: RunDirectory,
  codec: Codec,
): SessionStorage | undefined {
  const storage = worker.sessionStore?.['~client'].sessions;
  if (!storage) return undefined;
  return {
    ...storage,
    async read(kind, id) {
      if (kind === 'run') return toStoredRun(await runs.readRun(id)) ?? (await storage.read(kind, id));
      const stored = await storage.read(kind, id);
      // A run that was just cancelled has yet to write its turn to the session.
      const holder = stored?.row.status === 'held' && readSummary<SessionSummary>(codec, stored.row);
      return holder && (await runs.waitIfEnding(holder.runId)) ? await storage.read(kind, id) : stored;
    },
    async findRun(runId) {
      const info = await runs.findRun(runId);
      if (!info) return await storage.findRun(runId);
      const { status = 'running', result } = info.stop ?? {};
      return { status, requests: status === 'paused' ? (codec.decode(result!) as RunResult<unknown>).requests! : [] };
    },
  };
}

/** Copies the unfinished turns of a cancelled run to their sessions, which outlive the scheduler's copy of the run. */
export async function saveCancelledTurns(worker: WorkerContext, saved: SavedRun): Promise<void> {
  const storage = worker.sessionStore?.['~client'].sessions;
  const run = toStoredRun(saved);
  if (!storage || !run) return;
  await saveAbandonedTurns({ ...storage, read: async () => run }, await loadCodec(worker.codecs), run.row);
}
