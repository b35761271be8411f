import type { JournalNode } from '../journal/journal-node.ts';
import { defineLocalKey, defineRecordKey } from '../journal/record-key.ts';
import { deleteStateKey, loadState, StateWriter } from './state-records.ts';
import { applyWrites, isWithinBranch, type StateWrite } from './state-write.ts';
import type { WriteLog } from './write-log.ts';

const SAVED_EPOCH = defineRecordKey<number>('subtreeEpoch');
const SUBTREE_VALUES = defineLocalKey<SubtreeValues>('subtreeValues');

/**
 * The state with the accepted writes of one execution and its descendants. The step's settled values also include the
 * writes of its siblings, which it must not see, so a restart could not derive these from them.
 */
class SubtreeValues {
  readonly epoch: number;
  readonly restored: ReadonlyMap<string, unknown>;
  readonly #current: Map<string, unknown>;
  readonly #writer: StateWriter;
  readonly #node: JournalNode;

  constructor(node: JournalNode, epoch: number) {
    if (node.get(SAVED_EPOCH) !== epoch)
      for (const key of loadState(node, 'subtree').keys()) deleteStateKey(node, 'subtree', key);
    this.epoch = epoch;
    this.restored = loadState(node, 'subtree');
    this.#current = new Map(this.restored);
    this.#writer = new StateWriter(node, 'subtree', undefined, this.restored);
    this.#node = node;
  }

  save(log: WriteLog, key: string, writes: readonly StateWrite[]): void {
    const before = this.#current.has(key) ? this.#current.get(key) : log.getInheritedValue(key);
    this.#writer.save(this.#current.set(key, applyWrites(before, writes, log.owner.step)), [key]);
    this.#node.putIfChanged(SAVED_EPOCH, this.epoch);
  }
}

function getSubtreeValues({ owner }: WriteLog): SubtreeValues {
  const [node, { epoch }] = [owner.getJournal(), owner.step.committed];
  let values = node.getLocal(SUBTREE_VALUES);
  if (values?.epoch !== epoch) node.setLocal(SUBTREE_VALUES, (values = new SubtreeValues(node, epoch)));
  return values!;
}

/** Adds newly accepted writes to the values of `log` and its callers, for those that have siblings. */
export function saveSubtreeValues(log: WriteLog | undefined, key: string, writes: readonly StateWrite[]): void {
  if (!log?.owner.step.committed.journal.buffer) return;
  const own = log.owner.hasSiblings ? writes.filter(({ path }) => isWithinBranch(path, log.owner.path)) : [];
  if (own.length > 0) getSubtreeValues(log).save(log, key, own);
  saveSubtreeValues(log.owner.parent, key, writes);
}

/** Returns the value of `key` for the handler of `log`, with all writes that it may see, observed or not. */
export function previewValue(log: WriteLog, key: string): unknown {
  let root = log;
  while (!root.owner.hasSiblings && root.owner.parent) root = root.owner.parent;
  const { step, task } = root.owner;
  const { restored } = getSubtreeValues(root);
  const unaccepted = log.listUnaccepted(key);
  // With siblings, a missing value means that the execution has no saved write, and the step's value is theirs.
  const savesValues = root.owner.hasSiblings && !step.hasFormat1Writes;
  if (!savesValues && !restored.has(key) && step.wasRestored(key))
    return applyWrites(step.previewTask(key, task), unaccepted, step);
  const isWithinRoot = ({ path }: StateWrite): boolean => isWithinBranch(path, root.owner.path);
  const writes = [...step.listAccepted(key, isWithinRoot), ...unaccepted.filter(isWithinRoot)];
  return applyWrites(restored.has(key) ? restored.get(key) : root.getInheritedValue(key), writes, step);
}
