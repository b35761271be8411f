// For `@spanloom/evals`. It may change in any minor version.
export { copyData } from './common/plain-data.ts';
export type { Difference } from './replay/divergence.ts';
export type { UsageTracker } from './runtime/usage-tracker.ts';
export { createUsageTracker, observeToolCalls, type ObservedToolCall } from './replay/observe-tool-calls.ts';
export { replayRecording, type ReplayOptions, type ReplayOutcome } from './replay/replay-recording.ts';
