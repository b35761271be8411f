import type { Signal } from '@spanloom/sink';
import { logWarning } from '@spanloom/sink/util';
import type { ExportError } from './transport.ts';

/** A loss or a delay at one destination. */
export interface Problem {
  readonly destination: string;
  /** What failed, and its likely cause. It contains no credential. */
  readonly reason: string;
}

/** Counts since the start, summed over the destinations. */
export interface DeliveryCounts {
  readonly delivered: number;
  readonly dropped: number;
  /** Queued or in flight. */
  readonly pending: number;
}

/** The result of `flush` and `shutdown`. Its own counts are those of spans. */
export interface DeliveryReport extends DeliveryCounts {
  readonly scores: DeliveryCounts;
  /** For any signal. A loss stays listed, and a delay is listed until the next delivery. */
  readonly problems: readonly Problem[];
}

/** Records the results of one signal at one destination. */
export interface DeliveryRecorder {
  recordDelivered(count: number): void;
  recordDropped(count: number, error: ExportError): void;
  /** Nothing is lost yet. The problem is listed until the next delivery. */
  recordDelay(error: ExportError): void;
}

/** What one queue holds. */
export type QueueKind = Signal | 'scores';

const ITEM_NAMES: Record<QueueKind, string> = {
  traces: 'spans',
  metrics: 'metrics',
  logs: 'log records',
  scores: 'scores',
};

/** Counts the delivered and dropped spans and scores of all destinations, and logs each problem as a warning once. */
export class DeliveryStats {
  readonly spans = { delivered: 0, dropped: 0 };
  readonly scores = { delivered: 0, dropped: 0 };
  /** Called whenever spans are dropped, with the `code` of the error. */
  onDropped: ((destination: string, code: string, count: number) => void) | undefined;
  readonly #problems = new Map<string, Problem & { isLoss: boolean }>();
  readonly #loggedKeys = new Set<string>();

  /** Returns the current report, given the numbers of spans and scores that are queued or in flight. */
  getReport(pendingSpans: number, pendingScores: number): DeliveryReport {
    const problems = Array.from(this.#problems.values(), ({ destination, reason }) => ({ destination, reason }));
    return { ...this.spans, pending: pendingSpans, scores: { ...this.scores, pending: pendingScores }, problems };
  }

  /** Creates the recorder for one queue. Only spans and scores are counted; every queue reports problems. */
  createRecorder(destination: string, signal: QueueKind): DeliveryRecorder {
    const counts = signal === 'traces' ? this.spans : signal === 'scores' ? this.scores : undefined;
    const delayKeys = new Set<string>();
    const lossCodes = new Set<string>();
    return {
      recordDelivered: (count) => {
        if (counts) counts.delivered += count;
        for (const key of delayKeys) if (this.#problems.get(key)?.isLoss === false) this.#problems.delete(key);
        delayKeys.clear();
      },
      recordDropped: (count, error) => {
        if (counts) counts.dropped += count;
        if (signal === 'traces') this.onDropped?.(destination, error.code, count);
        if (lossCodes.has(error.code)) return;
        lossCodes.add(error.code);
        this.#addProblem(destination, signal, error, true);
      },
      recordDelay: (error) => delayKeys.add(this.#addProblem(destination, signal, error, false)),
    };
  }

  /** Returns the key of the problem. */
  #addProblem(destination: string, signal: QueueKind, error: ExportError, isLoss: boolean): string {
    const spansKey = `${destination} ${error.code} spans`;
    // An invalid credential or URL fails every signal. Metrics and logs are then not reported beside the spans.
    const isCounted = signal === 'traces' || signal === 'scores';
    const key = `${destination} ${error.code} ${isCounted ? ITEM_NAMES[signal] : ''}`;
    if (this.#problems.get(key)?.isLoss || (!isCounted && this.#problems.has(spansKey))) return key;

    const reason = `${ITEM_NAMES[signal]} ${isLoss ? 'were dropped' : 'are waiting'}: ${error.reason}`;
    this.#problems.set(key, { destination, reason, isLoss });
    const warningKey = `${key} ${isLoss}`;
    if (!this.#loggedKeys.has(warningKey)) logWarning(`${destination}: ${reason}`);
    this.#loggedKeys.add(warningKey);
    return key;
  }
}
