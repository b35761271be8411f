import { createOptionError } from '@spanloom/sink/util';
import type { Runnable } from '@spanloom/workflow';

/** A workflow or an agent. */
export type AnyRunnable = Pick<Runnable<never, unknown>, 'id' | '~runnable' | '~definition' | '~types'>;

export const DEFAULT_TASK_QUEUE = 'spanloom';

export function getRunnableDefinition(runnable: AnyRunnable, owner: string, option: string): AnyRunnable['~runnable'] {
  if (!runnable?.['~runnable']) throw createOptionError(owner, option, 'a workflow or an agent');
  return runnable['~runnable'];
}
