import { isSameData } from '../common/plain-data.ts';
import type { Codec } from '../journal/codec.ts';
import type { RequestEntry } from '../recording/entries.ts';
import type { RecordedCall } from './recorded-run.ts';

/** The first difference between a replay and its recording. `undefined` stands for an operation that did not occur. */
export interface Difference {
  readonly kind: 'model-request' | 'tool-call' | 'effect' | 'request' | 'output';
  /** The executor ids from the root to where it occurred. */
  readonly path: readonly string[];
  readonly expected: unknown;
  readonly actual: unknown;
}

/** A call or a request, recorded or live. */
export type Operation = Pick<RecordedCall, 'type' | 'position' | 'path' | 'key' | 'input'> | Omit<RequestEntry, 'id'>;

const KINDS = { model: 'model-request', tool: 'tool-call', effect: 'effect', request: 'request' } as const;

/** Returns what a replay compares, and what a difference shows. */
function describeOperation(operation: Operation): unknown {
  if (operation.type === 'request') return { key: operation.key, payload: operation.payload };
  if (operation.type === 'effect') return operation.key;
  const fields = Object.fromEntries(Object.entries(operation.input ?? {}).filter(([, value]) => value !== undefined));
  return operation.type === 'tool' ? { tool: operation.key, ...fields } : fields;
}

export function isSameOperation(a: Operation, b: Operation, codec: Codec): boolean {
  return a.type === b.type && isSameData(describeOperation(a), describeOperation(b), codec);
}

export function createDifference(expected: Operation | undefined, actual: Operation | undefined): Difference {
  const { type, path } = (expected ?? actual)!;
  return {
    kind: KINDS[type],
    path,
    expected: expected && describeOperation(expected),
    actual: actual && describeOperation(actual),
  };
}
