import type { RecordPatch } from '@spanloom/workflow/scheduler';
import type { CheckpointDetails } from '../contract.ts';
import type { RunPayloads } from './run-payloads.ts';

export interface Checkpoint {
  readonly changes?: RecordPatch | undefined;
}

/**
 * Converts an activity's checkpoints to and from its heartbeat details, which count against the workflow's mutable
 * state. Details that grow too large are moved to chunks, and the next ones hold only what has changed since.
 */
export class CheckpointLog<T extends Checkpoint> {
  readonly #payloads: RunPayloads;
  readonly #maxBytes: number;
  #base: { readonly reference: string; readonly changes: RecordPatch } | undefined;

  constructor(payloads: RunPayloads, maxBytes: number) {
    this.#payloads = payloads;
    this.#maxBytes = maxBytes;
  }

  async encode(checkpoint: T): Promise<CheckpointDetails<T>> {
    const { changes = {} } = checkpoint;
    const base = this.#base;
    const details: CheckpointDetails<T> = base
      ? {
          base: base.reference,
          next: { ...checkpoint, changes: filterPatch(changes, (key) => changes[key] !== base.changes[key]) },
          revertedKeys: Object.keys(base.changes).filter((key) => !(key in changes)),
        }
      : checkpoint;
    const text = JSON.stringify(details);
    if (Buffer.byteLength(text) <= this.#maxBytes) return details;
    const [reference] = (await this.#payloads.write([text])) as [string];
    this.#base = { reference, changes };
    return { base: reference };
  }

  async decode(details: CheckpointDetails<T>): Promise<T> {
    if (!('base' in details)) return details;
    const { base: reference, next, revertedKeys } = details;
    const base = await this.decode(JSON.parse(await this.#payloads.read(reference)) as CheckpointDetails<T>);
    this.#base = { reference, changes: base.changes ?? {} };
    if (!next) return base;
    const reverted = new Set(revertedKeys);
    return { ...next, changes: { ...filterPatch(this.#base.changes, (key) => !reverted.has(key)), ...next.changes } };
  }
}

function filterPatch(patch: RecordPatch, includesKey: (key: string) => boolean): RecordPatch {
  return Object.fromEntries(Object.entries(patch).filter(([key]) => includesKey(key)));
}
