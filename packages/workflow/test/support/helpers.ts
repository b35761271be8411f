import { addAbortListener } from 'node:events';
import type { RecordingSink } from '@spanloom/testing';
import { executor, workflow, type Context, type HandlerOptions, type RunEvent } from '@spanloom/workflow';
import { onTestFinished, vi } from 'vitest';

export const createIdentityExecutor = <T = number>(id: string) => executor(id, (message: T) => message);

/** Creates a workflow of one executor, whose id is "step". */
export function createHandlerWorkflow(
  id: string,
  handler: (input: any, ctx: Context) => unknown,
  options?: HandlerOptions,
) {
  const step = executor('step', handler, options);
  return workflow(id, { start: step, output: step });
}

export const collectEvents = (stream: AsyncIterable<RunEvent>) => Array.fromAsync(stream);

export const rejectOnAbort = (signal: AbortSignal) =>
  new Promise<never>((_, reject) => addAbortListener(signal, () => reject(signal.reason)));

export const getEventNames = (telemetry: RecordingSink, spanName: string) =>
  telemetry.named(spanName).flatMap(({ events }) => events.map(({ name }) => name));

export const TIMEOUT_MS = 60_000;

/** Returns a function that expires the pending timeouts of up to `TIMEOUT_MS` immediately. Time otherwise passes normally. */
export function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return () => void vi.advanceTimersByTime(TIMEOUT_MS);
}

/** Advances `Date`, and freezes it until the next call or the end of the test. Timers stay real. */
export function advanceClock(milliseconds: number) {
  vi.setSystemTime(Date.now() + milliseconds);
  onTestFinished(() => void vi.useRealTimers());
}
