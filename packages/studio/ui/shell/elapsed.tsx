import { useSyncExternalStore, type ReactNode } from 'react';
import { formatDuration } from '../../src/format.ts';

const TICK_MS = 1000;

/** Rounded, so that every clock on the page changes at the same moment. */
const getTime = (): number => Math.floor(Date.now() / TICK_MS) * TICK_MS;

function subscribeToClock(listener: () => void): () => void {
  const timer = setInterval(listener, TICK_MS / 4);
  return () => clearInterval(timer);
}

/** Renders the time that has passed since the timestamp `since`, in whole seconds, and keeps it current. */
export function Elapsed({ since }: { since: number }): ReactNode {
  const now = useSyncExternalStore(subscribeToClock, getTime);
  return <time>{formatDuration(Math.max(1, Math.round((now - since) / TICK_MS)) * TICK_MS)}</time>;
}
