import { memoryStore, type Recording, type Runnable, type RunOptions, type Store } from '@spanloom/workflow';

export const MATCHED = { status: 'matched', divergence: undefined };

/** Runs to the end, answering one request at a time, and returns the recording as it would be read from a file. */
export async function recordRun(
  runnable: Runnable<any, any>,
  input: unknown,
  { answer = () => true, store = memoryStore(), ...options }: RunOptions & { answer?: (payload: any) => unknown } = {},
): Promise<Recording> {
  const runId = options.runId ?? 'recorded';
  try {
    let result = await runnable.run(input, { ...options, store, runId, record: true });
    while (result.status === 'paused') {
      const { id, payload } = result.requests.at(-1)!;
      result = await runnable.resume(runId, { [id]: answer(payload) }, { store });
    }
  } catch {
    // A failed run has a recording too.
  }
  return await readRecording(store, runId);
}

/** Changes the key of one of the calls that returned, chosen by `seed`. Returns the divergence to expect too. */
export function plantChange(recording: Recording, seed: number) {
  const entries = structuredClone(recording.entries) as any[];
  const candidates = entries.filter(({ outcome, isIgnored }) => outcome && 'value' in outcome && !isIgnored);
  const entry = candidates[Math.abs(seed) % candidates.length];
  if (!entry) return undefined;
  entry.key += '_changed';
  const kind = { effect: 'effect', model: 'model-request', tool: 'tool-call' }[entry.type as string];
  return { recording: { ...recording, entries }, divergence: { kind, path: entry.path } };
}

export const readRecording = async (store: Store, runId: string): Promise<Recording> =>
  JSON.parse(JSON.stringify(await store.getRecording(runId)));
