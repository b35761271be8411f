import { hashText } from '../common/hash.ts';
import { getAppendedItems, isSameData } from '../common/plain-data.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { defineLocalKey, defineRecordFamily } from '../journal/record-key.ts';
import { labelStateKey } from './state-records.ts';
import type { WriteLogOwner } from './write-log.ts';

/** With neither `valueHash` nor `appended`, it returned the same as the previous read of its key. */
interface StoredRead {
  readonly epoch: number;
  readonly valueHash?: string;
  readonly appended?: readonly unknown[];
}

/** In the reader's node, as `read:INDEX:KEY`. */
const READS = defineRecordFamily<StoredRead>('read:');

/** In the task's node, by hash, so that a value that many items have read is stored once. */
const READ_VALUES = defineRecordFamily<{ readonly value: unknown }>('value:');
const VALUE_HASHES = defineLocalKey<Map<unknown, string>>('valueHashes');

interface UnsavedRead extends Omit<StoredRead, 'valueHash'> {
  readonly key: string;
  readonly index: number;
  readonly whole?: { readonly value: unknown };
}

/**
 * The state reads of one attempt. Within a step a replay computes the same values, so they are saved only if the
 * attempt ends unfinished, after which other steps may change the state.
 */
export class ReadLog {
  readonly #owner: WriteLogOwner;
  readonly #lastReads = new Map<string, { index: number; value: unknown; epoch: number | undefined }>();
  readonly #unsaved: UnsavedRead[] = [];
  #pinnedCount = 0;

  constructor(owner: WriteLogOwner) {
    this.#owner = owner;
  }

  /** Returns what the next `read` will return. */
  peek(key: string, getCurrentValue: () => unknown): unknown {
    const stored = this.#findStored(key);
    return stored ? this.#loadValue(stored, this.#lastReads.get(key)?.value) : getCurrentValue();
  }

  /** Returns what this read returned before if that was saved, and otherwise the current value. */
  read(key: string, getCurrentValue: () => unknown): unknown {
    const { epoch, journal } = this.#owner.step.committed;
    const last = this.#lastReads.get(key);
    const index = this.getCount(key);
    const stored = this.#findStored(key);
    const value = this.peek(key, getCurrentValue);
    this.#lastReads.set(key, { index, value, epoch: stored?.epoch ?? epoch });
    if (stored || !journal.buffer) return value;

    const { codec } = journal.buffer;
    const appended = last && last.value !== value && getAppendedItems(last.value, value, codec);
    const isSame = last && !appended && isSameData(last.value, value, codec);
    this.#unsaved.push({ key, index, epoch, ...(appended ? { appended } : !isSame && { whole: { value } }) });
    return value;
  }

  getCount(key: string): number {
    return (this.#lastReads.get(key)?.index ?? -1) + 1;
  }

  /** Repeats the reads of code that a replay skips, until `key` has had `count`. No `set` conflicts with them. */
  skipTo(key: string, count: number, getCurrentValue: () => unknown): void {
    const epoch = this.getLastEpoch(key);
    while (this.getCount(key) < count) {
      this.read(key, getCurrentValue);
      this.#lastReads.get(key)!.epoch = epoch;
    }
  }

  getLastEpoch(key: string): number | undefined {
    return this.#lastReads.get(key)?.epoch;
  }

  /** Marks the reads so far as followed by an effect or a child. */
  pinAll(): void {
    this.#pinnedCount = this.#unsaved.length;
  }

  savePinned(): void {
    for (const { key, index, whole, ...read } of this.#unsaved.splice(0, this.#pinnedCount)) {
      const record = whole ? { ...read, valueHash: this.#saveValue(key, whole) } : read;
      this.#owner.getJournal().put(READS(`${index}:${key}`), record, labelStateKey(key));
    }
  }

  get #taskNode(): JournalNode {
    return this.#owner.step.committed.journal.getChild(getTaskNodeName(this.#owner.task));
  }

  #findStored(key: string): StoredRead | undefined {
    return this.#owner.findJournal()?.get(READS(`${this.getCount(key)}:${key}`));
  }

  #loadValue({ valueHash, appended }: StoredRead, previous: unknown): unknown {
    if (valueHash !== undefined) return this.#taskNode.get(READ_VALUES(valueHash))!.value;
    return appended ? (previous as unknown[]).concat(appended) : previous;
  }

  #saveValue(key: string, whole: { readonly value: unknown }): string {
    const node = this.#taskNode;
    const hashes = node.getLocal(VALUE_HASHES) ?? new Map<unknown, string>();
    node.setLocal(VALUE_HASHES, hashes);
    return hashes.getOrInsertComputed(whole.value, () => {
      const text = node.buffer!.encode(whole, labelStateKey(key));
      const hash = hashText(text, 32);
      if (!node.get(READ_VALUES(hash))) node.putEncoded(READ_VALUES(hash), whole, text);
      return hash;
    });
  }
}

/** Makes the handlers of `nodes` read `keys` afresh, as they must after a migration has changed those values. */
export function deleteSavedReads(nodes: readonly JournalNode[], keys: ReadonlySet<string>): void {
  for (const node of keys.size > 0 ? nodes : []) {
    for (const suffix of node.getAll(READS).keys()) {
      if (keys.has(suffix.slice(suffix.indexOf(':') + 1))) node.delete(READS(suffix));
    }
  }
}
