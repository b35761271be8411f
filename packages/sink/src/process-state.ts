// Process-wide state. The keys are registered symbols, so that all installed copies of this package share it.
import type { TelemetrySink } from './sink.ts';

const DEFAULT_SINK: unique symbol = Symbol.for('spanloom.defaultSink');
const IS_TERMINATING: unique symbol = Symbol.for('spanloom.isTerminating');

const processState = globalThis as { [DEFAULT_SINK]?: TelemetrySink; [IS_TERMINATING]?: true };

/** Returns the sink of the runs that name none, and have no enclosing run. */
export function getDefaultSink(): TelemetrySink | undefined {
  return processState[DEFAULT_SINK];
}

export function setDefaultSink(sink: TelemetrySink | undefined): void {
  if (sink) processState[DEFAULT_SINK] = sink;
  else delete processState[DEFAULT_SINK];
}

/** Call it when the process will end after a final flush. From then on, runs start no step, effect or model call. */
export function markTerminating(): void {
  processState[IS_TERMINATING] = true;
}

export function isTerminating(): boolean {
  return processState[IS_TERMINATING] === true;
}
