import type { Codec } from '../journal/codec.ts';
import type { GraphRun } from '../runtime/graph-run.ts';
import { labelStateKey } from '../state/state-records.ts';
import { applyWrites, sortWrites, type StateWrite } from '../state/state-write.ts';
import type { EncodedState, JobResult } from './protocol.ts';
import { serializeError } from './serialized-error.ts';
import type { Rebase } from './worker-context.ts';

export function encodeState(codec: Codec, values: Iterable<readonly [string, unknown]>): EncodedState {
  return Array.from(values, ([key, value]) => [key, codec.encode({ value }, labelStateKey(key))]);
}

export function decodeState(codec: Codec, values: EncodedState): Map<string, unknown> {
  return new Map(values.map(([key, text]) => [key, (codec.decode(text) as { value: unknown }).value]));
}

export function omitIfEmpty<T>(array: T[]): T[] | undefined {
  return array.length > 0 ? array : undefined;
}

/** Returns a job's changes to `initialState`. `inherited` holds the values that its earlier attempts had settled. */
export function getJobWrites(
  codec: Codec,
  { writes, state, graph }: GraphRun,
  initialState: EncodedState,
  inherited: EncodedState,
): Pick<JobResult, 'set' | 'updated' | 'touched'> & { rebase?: Rebase | undefined } {
  const { written } = writes;
  const isSet = (key: string): boolean => written.get(key)?.some((write) => write.replaces) ?? false;
  const writtenKeys = new Set([...written.keys(), ...inherited.map(([key]) => key)]);
  const values = encodeState(
    codec,
    [...writes.computeChanges(graph)].filter(([key]) => writtenKeys.has(key)),
  );
  const initialKeys = new Set(initialState.map(([key]) => key));
  const initialized = [...state].filter(([key]) => !writtenKeys.has(key) && !initialKeys.has(key));
  const updated = values.filter(([key]) => !isSet(key));
  return {
    set: omitIfEmpty(values.filter(([key]) => isSet(key))),
    updated: omitIfEmpty(updated),
    touched: omitIfEmpty(encodeState(codec, initialized)),
    rebase: updated.length > 0 && inherited.length === 0 ? createRebase(codec, written) : undefined,
  };
}

function createRebase(codec: Codec, written: ReadonlyMap<string, readonly StateWrite[]>): Rebase {
  const rebaseKey = ([key, initial]: [string, unknown]) =>
    [key, applyWrites(initial, sortWrites(written.get(key)!))] as const;
  return (values) => {
    try {
      return { updated: encodeState(codec, Array.from(decodeState(codec, values), rebaseKey)) };
    } catch (error) {
      return { error: serializeError(codec, error) };
    }
  };
}
