import { Attr, Operation } from '@spanloom/semconv';
import type { TelemetrySink } from '@spanloom/sink';
import { isFinalStatus, type RunStatus } from '../common/result.ts';
import type { Codec } from '../journal/codec.ts';
import { addRunAttributes } from '../runtime/run.ts';
import { saveAbandonedTurns } from './abandoned-turn.ts';
import { findRunRow, type Row, type StoreBackend } from './backend.ts';
import { selectRecordingRecords } from './stored-recording.ts';
import { readSummary, type RunSummary } from './summary.ts';

/** Ends a run permanently, and returns its row. Returns `undefined` if it had ended, or does not exist. */
export async function cancelRun(backend: StoreBackend, codec: Codec, runId: string): Promise<Row | undefined> {
  // The run may stop or be resumed between the read and the write.
  for (let stored; (stored = await findRunRow(backend, runId)) && !isFinalStatus(stored.status as RunStatus);) {
    const previous = readSummary(codec, stored);
    const summary = codec.encode({ ...previous, requests: [] });
    const revision = crypto.randomUUID();
    const row = { ...stored, status: 'cancelled', revision, updatedAt: Date.now(), wakeAt: undefined, summary };
    const records = new Map<string, undefined>();
    if (!(await backend.write({ row, expected: stored.revision, orStatus: 'running', clear: false, records })))
      continue;
    // From here on the owner can write nothing, so the records are complete.
    await saveAbandonedTurns(backend, codec, row);
    const kept = previous.isRecorded ? selectRecordingRecords((await backend.read('run', runId))?.records) : records;
    await backend.write({
      row: { ...row, revision: crypto.randomUUID() },
      expected: revision,
      clear: true,
      records: kept,
    });
    return row;
  }
  return undefined;
}

/** Adds a span to the run's trace, which would otherwise show a paused run as paused for ever. */
export function emitCancelSpan(sink: TelemetrySink, { id, owner, sessionId }: Row, summary: RunSummary): void {
  const span = addRunAttributes(sink, { ...summary, sessionId }).start({
    operation: Operation.workflowCancel,
    continues: summary.span,
    maxContent: summary.content,
    attributes: { [Attr.workflowId]: owner, [Attr.runId]: id, [Attr.outcome]: 'cancelled' },
  });
  span.end();
}
