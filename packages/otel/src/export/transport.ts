/** Why items were not delivered. */
export interface ExportError {
  /** Short and stable, for the attribute of a metric. */
  readonly code: string;
  /** For warnings and reports. It contains no credential. */
  readonly reason: string;
}

/** The result of one request. Its `kind` tells the queue what to do with the batch. */
export type ExportResult =
  | { readonly kind: 'accepted' }
  /** The transport has changed to another route. The batch is sent again immediately, within the new `maxItems`. */
  | { readonly kind: 'rerouted' }
  /** `rejectedCount` items are dropped, and the others were delivered. */
  | { readonly kind: 'partial'; readonly error: ExportError; readonly rejectedCount: number }
  /** A rejected batch is dropped. One that is too large or unencodable is split first, down to single items. */
  | { readonly kind: 'rejected' | 'too-large' | 'unencodable'; readonly error: ExportError }
  | {
      readonly kind: 'retry';
      readonly error: ExportError;
      /** The delay that the receiver requested. */
      readonly retryAfterMs?: number | undefined;
      /** The request was started and got no response, possibly because of its size. */
      readonly wasInterrupted?: boolean | undefined;
    };

/** Sends one signal to one destination. It makes single attempts: batching and retries are the queue's job. */
export interface Transport<Item> {
  /** The maximum number of requests in flight. */
  readonly concurrency: number;
  /** The maximum number of items in a request. */
  readonly maxItems: number;
  /** The receiver's known size limit for a request, in the items' estimated bytes. */
  readonly maxBytes: number;
  /** Each item is sent as soon as it is queued, without batching. */
  readonly isImmediate?: boolean;
  /**
   * Starts one request, and returns a function that cancels it. Never throws, and may call `onResult` before it returns.
   * If `isExiting`, the event loop will not run again, so a result can only be delivered here or in `flushSync`.
   */
  send(items: Item[], onResult: (result: ExportResult) => void, isExiting: boolean): (() => void) | undefined;
  /** Called by a flush, once the queue is empty. */
  flush?(): Promise<void> | undefined;
  /** Called repeatedly at exit, to complete requests without the event loop. Absent if the transport cannot do that. */
  flushSync?(): void;
  /** Releases sockets and timers, at shutdown. */
  close?(): Promise<void> | void;
}

export const TIMEOUT_ERROR: ExportError = { code: 'timeout', reason: 'the destination did not respond in time' };
