export type { RunIdentity } from '@spanloom/workflow/scheduler';
export { temporalClient, type TemporalClient, type TemporalRunInfo } from './client/client.ts';
export type { TemporalClientOptions, TemporalResumeOptions, TemporalRunOptions } from './client/options.ts';
export type { AnyRunnable } from './runnables.ts';
export { temporalWorker, workflowsPath, type TemporalWorker, type TemporalWorkerOptions } from './worker/worker.ts';
