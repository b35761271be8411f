import type { JournalNode } from '../journal/journal-node.ts';
import type { ChildWrites } from './child-writes.ts';
import { restoreSessionPrefix, stripSessionPrefix, type StoredValue } from './session-prefix.ts';

export function toStoredWrites(journal: JournalNode, writes?: ChildWrites): ChildWrites<StoredValue> | undefined {
  return (
    writes && {
      ...writes,
      sets: writes.sets.map(([key, value, epoch]) => [key, stripSessionPrefix(journal, value), epoch]),
    }
  );
}

export function fromStoredWrites(journal: JournalNode, writes: ChildWrites<StoredValue>): ChildWrites {
  return {
    ...writes,
    sets: writes.sets.map(([key, stored, epoch]) => [key, restoreSessionPrefix(journal, stored), epoch]),
  };
}
