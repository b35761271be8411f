// A position names an execution by executor ids, and not by task ids, so that it survives the addition of other steps.
import type { JournalNode } from '../journal/journal-node.ts';
import { defineLocalKey, defineRecordFamily, defineRecordKey } from '../journal/record-key.ts';
import type { Attempt, Execution } from '../runtime/execution.ts';

/** A task's executor, and the number of earlier tasks of that executor in its graph run. */
interface Visit {
  readonly executor: string;
  readonly index: number;
}

/** On the node of a task that has started in this process. */
const VISIT = defineLocalKey<Visit>('visit');

/** In a graph's node, by executor: its last task. Most tasks end before the next starts, and need no other record. */
const LAST_VISITS = defineRecordFamily<{ readonly nodeName: string; readonly index: number }>('lastVisit:');

/** In the node of a task that was unfinished when the next task of its executor started. */
const EARLIER_VISIT = defineRecordKey<Visit>('visit');

/** By id: the number of a runnable's runs in a handler's node, and of an executor's tasks where it has no `lastVisit`. */
const VISIT_COUNTS = defineRecordFamily<number>('visits:');

/** On the root of a run that a handler started. */
const NESTED_RUN = defineLocalKey<{ readonly caller: Attempt; readonly name: string }>('nestedRun');

/** Call it when a task starts. Tasks start in graph order, so the number is independent of timing. */
export function numberVisit({ id: executor, parent, journal, graphRun }: Execution): void {
  if (parent || journal.getLocal(VISIT)) return;
  journal.setLocal(VISIT, journal.get(EARLIER_VISIT) ?? countVisit(graphRun.journal, executor, journal.name));
}

function countVisit(graphNode: JournalNode, executor: string, nodeName: string): Visit {
  const last = graphNode.get(LAST_VISITS(executor));
  if (last?.nodeName === nodeName) return { executor, index: last.index };
  if (last) graphNode.findChild(last.nodeName)?.put(EARLIER_VISIT, { executor, index: last.index });
  const index = last ? last.index + 1 : (graphNode.get(VISIT_COUNTS(executor)) ?? 0);
  graphNode.put(LAST_VISITS(executor), { nodeName, index });
  return { executor, index };
}

/** Positions the run at `root` under `caller`. Every attempt of `caller` starts it again, so each gets a new number. */
export function numberNestedRun(root: JournalNode, runnableId: string, caller: Attempt): void {
  const id = `run:${runnableId}`;
  const index = caller.journal.get(VISIT_COUNTS(id)) ?? 0;
  caller.journal.put(VISIT_COUNTS(id), index + 1);
  root.setLocal(NESTED_RUN, { caller, name: `${id}#${index}` });
}

/** Returns the attempt whose handler started the run that contains `node`. */
export function findCaller(node: JournalNode): Attempt | undefined {
  return node.parent ? findCaller(node.parent) : node.getLocal(NESTED_RUN)?.caller;
}

export function getPosition(node: JournalNode): string {
  const nestedRun = node.getLocal(NESTED_RUN);
  const parent = node.parent ?? nestedRun?.caller.journal;
  if (!parent) return '';
  const visit = node.getLocal(VISIT);
  const name = nestedRun?.name ?? (visit ? `${visit.executor}#${visit.index}` : node.name);
  return `${getPosition(parent)}/${name.replaceAll(/[/\\]/g, '\\$&')}`;
}

/** Returns the positions that contain `position`, from the outermost to `position` itself. */
export function listEnclosingPositions(position: string): string[] {
  return Array.from(position.matchAll(/\/(?:\\.|[^/\\])*/gs), (name) => position.slice(0, name.index + name[0].length));
}

/** Returns a position that is the same in every iteration of a loop. */
export const omitVisitNumbers = (position: string): string => position.replaceAll(/#\d+(?=\/|$)/g, '');
