// An effect can outlive its activity, and the next attempt may be on another worker. So the scheduler relays its result.
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily } from '../journal/record-key.ts';
import type { RunWriter } from '../persistence/run-writer.ts';
import { getResultKey, type RecordedResult } from '../runtime/operation-records.ts';
import type { LateResultRelay } from './worker-context.ts';

/** By operation name: the id under which the worker that runs the operation publishes its result. */
const LATE_IDS = defineRecordFamily<{ readonly id: string }>('late:');

type Writer = Pick<RunWriter, 'journal' | 'lateResults'>;

/** Makes this activity's handlers wait for the operations that earlier activities left in flight. */
export async function subscribeToLateResults(relay: LateResultRelay, { journal, lateResults }: Writer): Promise<void> {
  async function subscribe(node: JournalNode, name: string, id: string): Promise<void> {
    if (node.get(getResultKey(name))) return;
    const { result } = await relay.subscribe(id);
    const record = result.then((text) => {
      if (text === undefined) return void node.delete(LATE_IDS(name));
      return journal.buffer!.codec.decode(text) as RecordedResult;
    });
    lateResults.add(node, name, record);
  }
  await Promise.all(
    journal
      .listSubtree()
      .flatMap((node) => Array.from(node.getAll(LATE_IDS), ([name, { id }]) => subscribe(node, name, id))),
  );
}

/** Publishes the future result of each operation that is still in flight, and records where to find it. */
export async function publishLateResults(relay: LateResultRelay, { journal, lateResults }: Writer): Promise<void> {
  const { codec } = journal.buffer!;
  // The state writes of a child cannot be applied outside its caller's attempt.
  const encode = (record: RecordedResult | undefined): string | undefined =>
    record && !record.writes ? codec.encode({ value: record.value, state: record.state }) : undefined;
  const unpublished = lateResults
    .listPending()
    .filter(({ node, name }) => node.isAttached && !node.get(LATE_IDS(name)));
  await Promise.all(
    unpublished.map(async ({ node, name, result }) => {
      node.put(LATE_IDS(name), { id: await relay.publish(result.then(encode).catch(() => undefined)) });
    }),
  );
}
