// Converts the records of format 1. It goes by their content, because a scheduler may return some after a run's upgrade.
import type { ExecutionStats } from '../graph/execution-stats.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily, defineRecordKey } from '../journal/record-key.ts';
import { REQUESTS, type StoredRequest } from '../runtime/request-records.ts';
import { hashRequestIds } from '../runtime/request-registry.ts';
import { PAUSED_CHILD } from '../runtime/run-child.ts';
import { GraphRecords, saveCounts, saveTasks, type StoredTask } from './graph-records.ts';

type Format1Wait = { readonly waitingFor?: readonly string[] | undefined };

/** All requests that one execution made with one key. `count` includes the withdrawn ones. */
const FORMAT_1_REQUESTS = defineRecordFamily<{
  readonly count: number;
  readonly requests: readonly Omit<StoredRequest, 'index' | 'createdAt'>[];
}>('request:');

const FORMAT_1_STATS = defineRecordKey<ExecutionStats>('trail');

/** `createdAt` is given to the requests, for which format 1 stored no time. */
export function upgradeRecords(root: JournalNode, createdAt: number): void {
  for (const node of root.listSubtree()) {
    for (const [key, { count, requests }] of node.getAll(FORMAT_1_REQUESTS)) {
      node.delete(FORMAT_1_REQUESTS(key));
      const withdrawn = { id: `withdrawn:${key}`, key, payload: undefined, deadline: undefined, isWithdrawn: true };
      for (const [offset, request] of (requests.length > 0 ? requests : [withdrawn]).toReversed().entries()) {
        node.put(REQUESTS(request.id), { ...request, index: count - 1 - offset, createdAt });
      }
    }
    const stats = node.get(FORMAT_1_STATS);
    if (node.delete(FORMAT_1_STATS)) saveCounts(node, stats!);
    const paused = node.get(PAUSED_CHILD);
    if ((paused as Format1Wait | undefined)?.waitingFor) node.put(PAUSED_CHILD, upgradeWait(paused!));
    const header = node.get(GraphRecords.header);
    if (header?.tasks.some((task: StoredTask & Format1Wait) => task.waitingFor)) {
      node.put(GraphRecords.header, { ...header, tasks: saveTasks(node, header.tasks.map(upgradeWait)) });
    }
  }
}

function upgradeWait<T extends object>(record: T): T {
  const { waitingFor, ...rest } = record as Format1Wait;
  return { ...rest, ...(waitingFor && { waitHash: hashRequestIds(waitingFor) }) } as T;
}
