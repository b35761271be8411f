import type { HrTime } from '@opentelemetry/api';

const MAX_DRIFT_MS = 10;

let timeOrigin = performance.timeOrigin;

/** Returns the milliseconds since the epoch, with the fraction that the SDK's clock rounds away. */
export function getTime(now: number = performance.now()): number {
  return timeOrigin + now;
}

/** Corrects the monotonic clock, which stops while a machine sleeps or a serverless function is frozen. */
export function syncWithWallClock(): void {
  const driftMs = Date.now() - getTime();
  if (Math.abs(driftMs) > MAX_DRIFT_MS) timeOrigin += driftMs;
}

export function toHrTime(milliseconds: number): HrTime {
  const seconds = Math.floor(milliseconds / 1000);
  return [seconds, Math.floor((milliseconds - seconds * 1000) * 1e6)];
}

export function toMilliseconds([seconds, nanoseconds]: HrTime): number {
  return seconds * 1000 + nanoseconds / 1e6;
}
