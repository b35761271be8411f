import type { Attributes } from './sink.ts';

/** A judgement of a run, by a user or an evaluator. */
export interface Score {
  /** What is judged, such as `'helpful'`. Up to 200 characters, exported as written. */
  readonly name: string;
  /** A boolean, a finite number, or a label of up to 100 characters. Exported as written. */
  readonly value: boolean | number | string;
  /** Free text. It is content, so a destination receives it only if its policy and the run's limit allow. */
  readonly comment?: string | undefined;
}

/** What a score refers to: a run's result or `RunError`, or the ids that were saved from one. */
export interface ScoreTarget {
  readonly traceId?: string | undefined;
  readonly spanId?: string | undefined;
}

/** One destination's copy of a score, with its content policy applied to `comment`. */
export interface ScoreData extends Score {
  /** A UUID. Like `time`, it is the same in every attempt to send the score. */
  readonly id: string;
  /** Milliseconds since the epoch. */
  readonly time: number;
  /** Lower-case hex. */
  readonly traceId: string;
  /** Lower-case hex. */
  readonly spanId: string;
  /** The run's own attributes, session and user. Empty for a score that was made from ids. */
  readonly attributes: Attributes;
  /** The resource attributes of the destination's spans. */
  readonly resource: Attributes;
}

/** A backend's JSON API for scores, as plain data and pure functions. */
export interface ScoreRoute {
  /** The full URL to which scores are posted. */
  readonly url: string;
  /** Sent with every request. */
  readonly headers: Record<string, string>;
  /** The maximum number of scores in a request. */
  readonly maxItems: number;
  /** Returns the value to POST as JSON. */
  createBody(scores: readonly ScoreData[]): unknown;
  /** Reads the parsed body of a 2xx response, for a backend that can reject some scores of a request. */
  readRejections?(response: unknown): { readonly count: number; readonly message?: string | undefined };
  /** The HTTP statuses with which a server declines this route. The next route is used from then on. */
  readonly unsupportedStatuses?: readonly number[];
}
