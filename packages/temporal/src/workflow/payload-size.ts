import type { SerializedError } from '@spanloom/workflow/scheduler';
import { patched } from '@temporalio/workflow';
import { getMessageLimit, type RunState } from '../contract.ts';
import { createError } from '../errors.ts';
import { listLongTexts, measureBytes, measureStructure, replaceTexts } from '../texts.ts';
import { helperActivities, toRunError } from './activity-calls.ts';

/** Less than this share of a payload is not worth an activity, unless the state exceeds the payload. */
const MIN_SAVING_RATIO = 1 / 16;

/** False on the replay of a history that version 0.1 wrote. */
const canStoreTexts = (): boolean => patched('store-texts');

/** Returns the size that the state will have when it is next sent. */
export function measureSentState(state: RunState): number {
  const bytes = measureBytes(state);
  return bytes > state.run.maxPayload && canStoreTexts() ? measureStructure(state) : bytes;
}

/** Moves the longest texts of the state to chunks if it is over half a payload. Otherwise returns `undefined`. */
export function shrinkState(state: RunState): Promise<void> | undefined {
  const texts = selectTexts(state);
  if (texts.length === 0 || !canStoreTexts()) return undefined;
  return helperActivities.spanloomStoreTexts(state.run, texts).then((references) => {
    const referencesByText = new Map(texts.map((text, index) => [text, references[index]]));
    replaceTexts(state, (text) => referencesByText.get(text));
    return shrinkState(state);
  });
}

/** Returns the texts for one activity. */
function selectTexts(state: RunState): string[] {
  const { maxPayload } = state.run;
  const stateBytes = measureBytes(state);
  if (stateBytes <= 2 * getMessageLimit(state.run)) return [];
  const texts = new Set<string>();
  let selectedBytes = 0;
  for (const { text } of listLongTexts(state)) {
    if (texts.has(text)) continue;
    const bytes = measureBytes(text);
    if (texts.size > 0 && selectedBytes + bytes > getMessageLimit(state.run)) break;
    texts.add(text);
    selectedBytes += bytes;
  }
  return selectedBytes >= maxPayload * MIN_SAVING_RATIO || stateBytes > maxPayload ? [...texts] : [];
}

export function createPayloadError(state: RunState, path: readonly string[], bytes: number): SerializedError {
  const message = `With the results of "${path.at(-1)}", the run's index takes ${bytes} bytes, and a payload may take ${state.run.maxPayload}. Use fewer and larger items, or split a long array over several runs.`;
  return toRunError(state, path, createError('payload_too_large', message));
}
