import { createSharedStorage } from '@spanloom/sink/util';
import type { StateAccess } from './state-access.ts';

/** A call of the function of a `once`. */
export interface EffectFrame {
  readonly attempt: object;
  readonly access: StateAccess;
  isRunning: boolean;
}

const currentFrame = createSharedStorage<EffectFrame | undefined>('effectFrame');

export const getEffectFrame = (): EffectFrame | undefined => currentFrame.getStore();

/** With `undefined`, `work` runs outside any effect. */
export function runInEffectFrame<T>(frame: EffectFrame | undefined, work: () => T): T {
  return frame === getEffectFrame() ? work() : currentFrame.getStorage().run(frame, work);
}

/** Returns `undefined` unless the calling code is inside the function of a `once` of `attempt`. */
export function findStateAccess(attempt: object): StateAccess | undefined {
  const frame = getEffectFrame();
  return frame?.attempt === attempt && frame.isRunning ? frame.access : undefined;
}
