// The state writes of a tool or an effect, whose body does not run in a replay. An update is recorded as the change
// that it made, so that concurrent updates still combine.
import { defineLocalKey } from '../journal/record-key.ts';
import type { Attempt } from '../runtime/execution.ts';
import { findStateAccess } from '../state/effect-frame.ts';
import { describeEffectState } from '../state/effect-state.ts';
import { applyPatch, createPatch, type Patch } from '../state/patch.ts';

interface RecordedUpdate {
  readonly key: string;
  readonly patch: Patch;
  /** The key's value in the run, for a replay in which nothing else has initialised it. */
  readonly initial?: { value: unknown };
}

export interface RecordedWrites {
  readonly sets: readonly (readonly [key: string, value: unknown])[];
  readonly updates: readonly RecordedUpdate[];
}

/** On a graph's node: the state keys whose initial value is recorded. */
const KNOWN_KEYS = defineLocalKey<Set<string>>('recordedStateKeys');

export function captureToolWrites(attempt: Attempt): RecordedWrites | undefined {
  if (!attempt.stateBuffer) return undefined;
  const { log } = attempt.stateBuffer;
  const { saved } = attempt.stateBuffer.close();
  // The caller replaces what a tool writes to the append-only key.
  const { appendOnlyKey } = attempt.execution.graphRun.graph;
  const sets = saved.sets.filter(([key]) => key !== appendOnlyKey).map(([key, value]) => [key, value] as const);
  const updates = saved.updated.map((key) =>
    createUpdate(attempt, key, createPatch(log.getInheritedValue(key), log.getValue(key))),
  );
  return sets.length + updates.length > 0 ? { sets, updates } : undefined;
}

/** Call it in the context of the effect's function. */
export function captureEffectWrites(attempt: Attempt): RecordedWrites | undefined {
  const access = findStateAccess(attempt);
  if (!access || !attempt.stateBuffer) return undefined;
  const sets: [string, unknown][] = [];
  const updates: RecordedUpdate[] = [];
  // Of accepted writes, only a `set` has no epoch.
  for (const { key, patches, epoch } of describeEffectState(attempt.stateBuffer, access, 'accepted').writes) {
    if (epoch === undefined) sets.push([key, applyPatch(undefined, patches[0]!)]);
    else updates.push(...patches.map((patch) => createUpdate(attempt, key, patch)));
  }
  return sets.length + updates.length > 0 ? { sets, updates } : undefined;
}

function createUpdate({ execution }: Attempt, key: string, patch: Patch): RecordedUpdate {
  const { state, journal } = execution.graphRun;
  const knownKeys = journal.getLocal(KNOWN_KEYS) ?? new Set();
  journal.setLocal(KNOWN_KEYS, knownKeys);
  const isKnown = knownKeys.has(key) || !knownKeys.add(key);
  return isKnown ? { key, patch } : { key, patch, initial: { value: state.get(key) } };
}

export function applyRecordedWrites({ state, execution }: Attempt, { sets, updates }: RecordedWrites): void {
  for (const [key, value] of sets) state.set(key, value);
  for (const { key, patch, initial } of updates) {
    const stateKey = initial ? { name: key, initial: () => execution.run.copyValue(initial.value) } : key;
    state.update(stateKey, (value) => applyPatch(value, patch));
  }
}
