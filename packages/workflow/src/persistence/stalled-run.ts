// Detects a run that kills each process that recovers it.
import { SpanloomError } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import { RunError } from '../common/errors.ts';
import type { Codec } from '../journal/codec.ts';
import type { Row, StoreBackend } from './backend.ts';
import { readSummary, type RunSummary } from './summary.ts';

const MAX_STALLED_RECOVERIES = 10;

/** Returns the run's `stall` for one more recovery. The count restarts if its records have changed since the last. */
export function countRecovery({ stall }: RunSummary, records: ReadonlyMap<string, string>): RunSummary['stall'] {
  const hashes = Array.from(records, ([key, text]) => hashText(key + text, 16));
  const recordsHash = hashText(hashes.sort().join(), 16);
  return { recordsHash, count: stall?.recordsHash === recordsHash ? stall.count + 1 : 1 };
}

/** Stores an orphan as failed, and rejects with that failure, if too many recoveries have saved nothing. */
export async function failIfStalled(
  backend: StoreBackend,
  codec: Codec,
  { row, records }: { readonly row: Row; readonly records: ReadonlyMap<string, string> },
): Promise<void> {
  const previous = readSummary(codec, row);
  if (!previous.stall || countRecovery(previous, records)!.count <= MAX_STALLED_RECOVERIES) return;
  const message = `The run was recovered ${MAX_STALLED_RECOVERIES} times without saving a checkpoint, so it probably crashes its process. Fix the cause, and then resume it.`;
  const error = new SpanloomError('too_many_recoveries', message);
  const summary = codec.encode({ ...previous, stall: undefined, error: { type: error.code, message } });
  const failed = { status: 'failed', revision: crypto.randomUUID(), updatedAt: Date.now(), wakeAt: undefined, summary };
  const write = { row: { ...row, ...failed }, expected: row.revision, clear: false, records: new Map() };
  // If the write is refused, so is the recovery that follows.
  if (await backend.write(write)) throw new RunError(row.id, [row.owner], error);
}
