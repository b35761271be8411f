import { useLayoutEffect, useState } from 'react';

const POLL_INTERVAL_MS = 1000;
/** A request that takes longer shows Studio as not responding. It is not aborted, because a retry would queue behind it. */
const UNRESPONSIVE_AFTER_MS = 3000;

export interface ApiState<Data> {
  /** While a new path is loading, this is the previous path's data. */
  data?: Data;
  /** The message of an error response. */
  error?: string;
  offline?: boolean;
}

/** Polls an API path, unless it is `undefined`. It does not stream, because browsers allow only six connections per origin across all tabs. */
export function useApi<Data>(path: string | undefined): ApiState<Data> {
  const [state, setState] = useState<ApiState<Data>>({});
  // A passive effect would start the request only after the page is painted.
  useLayoutEffect(() => {
    if (path === undefined) return undefined;
    const controller = new AbortController();
    let etag: string | null = null;
    let timer: number | undefined;
    let watchdog: number | undefined;
    const markOffline = (): void => setState((previous) => ({ ...previous, offline: true }));
    async function pollApi(): Promise<void> {
      const startTime = performance.now();
      try {
        if (etag && document.hidden) return;
        watchdog = window.setTimeout(markOffline, UNRESPONSIVE_AFTER_MS);
        const response = await fetch(`/api/${path}`, {
          signal: controller.signal,
          headers: etag ? { 'if-none-match': etag } : {},
        });
        if (response.status === 304)
          return setState((previous) => (previous.offline ? { data: previous.data } : previous));
        const body: unknown = await response.json();
        etag = response.headers.get('etag');
        setState(response.ok ? { data: body as Data } : { error: (body as { message: string }).message });
      } catch {
        if (!controller.signal.aborted) markOffline();
      } finally {
        clearTimeout(watchdog);
        // Poll less often if responses are slow, so that the server has time to ingest spans.
        const delayMs = Math.max(POLL_INTERVAL_MS, 4 * Math.min(performance.now() - startTime, UNRESPONSIVE_AFTER_MS));
        if (!controller.signal.aborted) timer = window.setTimeout(() => void pollApi(), delayMs);
      }
    }
    void pollApi();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [path]);
  return state;
}
