export { replayRun, type Divergence, type ReplayResult } from './replay/replay-run.ts';
export type { Recording } from '@spanloom/workflow';
export type { ReplayOptions } from '@spanloom/workflow/replay';
