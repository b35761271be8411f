/** How Spanloom's runs are traced. A peer is either `off` or `traced`. */
export const MODES = ['off', 'traced', 'metrics', 'sdk3', 'redacted', 'full', 'vendors'] as const;
export type Mode = (typeof MODES)[number];

/** What one process measures. */
export interface Cell {
  /** A workload, or a sized case. */
  readonly work: string;
  readonly mode: Mode;
  /** Absent for Spanloom. */
  readonly peer?: string | undefined;
}

export interface WorkerConfig extends Cell {
  /** The receiver's base URL. */
  readonly url: string;
  /** A directory that is removed afterwards. */
  readonly tempDirectory: string;
  readonly peerModule: string | undefined;
}

export interface RoundRequest {
  /** The job is repeated for this many ms, and at least once. */
  readonly duration: number;
  readonly size?: number | undefined;
  readonly profile?: boolean | undefined;
  /** Measures the live heap at the end of the round. */
  readonly measureHeap?: boolean | undefined;
}

export interface RoundReport {
  readonly repeats: number;
  readonly units: number;
  /** Microseconds of the whole process, export included. */
  readonly cpu: number;
  /** Milliseconds. */
  readonly wall: number;
  /** Bytes, since the process began. */
  readonly peakRss: number;
  /** Heap bytes in use after a full garbage collection, if the job or the request measured them. */
  readonly liveHeap: number | undefined;
  /** Spans that the process has produced since it began. */
  readonly producedSpans: number;
  /** A `.cpuprofile`'s text. */
  readonly profile: string | undefined;
}

/** One repeat of the work. It throws on a wrong result. */
export interface Job {
  readonly units: number;
  readonly run: () => Promise<void>;
}

/** Exports the pending spans, and returns the number of spans produced so far. */
export type Flush = () => Promise<number>;
