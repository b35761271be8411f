import { runUntraced } from './untraced.ts';
import type { ExtendedSpanRef } from './span-ref.ts';

/** A span that is open for this long is reported as running. */
export const RUNNING_AFTER_MS = 2_000;
/** The shortest time between two scans, each of which visits every open span. */
const MIN_SCAN_INTERVAL_MS = 100;

/** A span that is force-ended if it is still open at shutdown or exit. */
export interface OpenSpan {
  readonly ref: ExtendedSpanRef;
  forceEnd(): void;
  /** The `performance.now()` time at which to call `reportRunning`, or `undefined` if it is not to be called. */
  readonly reportDueAt?: number | undefined;
  reportRunning?(): void;
}

/** The open spans of one sink, in start order. One timer, which never keeps the process alive, reports the slow ones. */
export class OpenSpans {
  readonly #spans = new Set<OpenSpan>();
  readonly #keepsReported: boolean;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  /** Without `keepsReported`, a span is held only until it is reported, for a sink that never force-ends spans. */
  constructor({ keepsReported = true } = {}) {
    this.#keepsReported = keepsReported;
  }

  add(span: OpenSpan): void {
    this.#spans.add(span);
    if (span.reportDueAt !== undefined && !this.#timer) this.#scheduleScan(RUNNING_AFTER_MS);
  }

  delete(span: OpenSpan): void {
    this.#spans.delete(span);
  }

  findRef(spanId: string): ExtendedSpanRef | undefined {
    return this.#spans.values().find(({ ref }) => ref.spanId === spanId)?.ref;
  }

  /** Ends every open span, children first, with the `error.type` `_OTHER`. */
  endAll(): void {
    for (const span of [...this.#spans].reverse()) span.forceEnd();
  }

  /** Clears the timer permanently. */
  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #scheduleScan(delayMs: number): void {
    if (!this.#isStopped) this.#timer = runUntraced(() => setTimeout(() => this.#scan(), delayMs)).unref();
  }

  #scan(): void {
    const now = performance.now();
    this.#timer = undefined;
    for (const span of this.#spans) {
      const { reportDueAt } = span;
      if (reportDueAt !== undefined && reportDueAt > now)
        return this.#scheduleScan(Math.max(MIN_SCAN_INTERVAL_MS, reportDueAt - now));
      if (reportDueAt !== undefined) span.reportRunning?.();
      if (!this.#keepsReported) this.delete(span);
    }
  }
}
