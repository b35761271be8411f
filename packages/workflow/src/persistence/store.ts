import type { TelemetrySink } from '@spanloom/sink';
import type { PendingRequest, RunStatus } from '../common/result.ts';
import type { Codecs } from '../journal/codec.ts';
import type { Recording } from '../recording/entries.ts';
import type { StoreBackend } from './backend.ts';
import type { RunInfo } from './run-info.ts';
import type { StoreClient } from './store-client.ts';

/** Selects runs in `store.requests`. All given fields must match. */
export interface RequestFilter {
  /** The id of the workflow or agent. */
  readonly workflow?: string | undefined;
  readonly sessionId?: string | undefined;
  readonly userId?: string | undefined;
}

/** Selects runs in `store.list`. All given fields must match. */
export interface RunFilter extends RequestFilter {
  readonly status?: RunStatus | readonly RunStatus[] | undefined;
  /** Default: 100. */
  readonly limit?: number | undefined;
  /** The last run of the previous page. */
  readonly after?: Pick<RunInfo, 'runId' | 'createdAt'> | undefined;
}

/** An unanswered request, with the run that waits for it. */
export interface OpenRequest extends PendingRequest {
  readonly runId: string;
  readonly workflow: string;
  readonly sessionId: string | undefined;
  readonly userId: string | undefined;
}

/** The options of `store.prune`. */
export interface PruneOptions {
  /** Deletes only what was last written before this time. */
  readonly before: Date;
  /** Also deletes runs that could still be resumed, or sessions' history and state. Paused and running runs are never deleted. */
  readonly include?: readonly ('failed' | 'aborted' | 'sessions')[] | undefined;
}

/** The options that all stores share. */
export interface StoreOptions {
  /** How to save instances of your own classes, by a name that must not change. */
  readonly codecs?: Codecs | undefined;
  /** The default `lease` of each run, in milliseconds. */
  readonly lease?: number | undefined;
}

/** Holds runs and sessions. `createStore` builds one on a database backend. */
export interface Store extends StoreOptions, AsyncDisposable {
  /** For `storeConformance`. */
  readonly '~backend': StoreBackend;
  /** For the engine. */
  readonly '~client': StoreClient;
  /** Returns a run's summary, or `undefined` if there is no such run. */
  inspect(runId: string): Promise<RunInfo | undefined>;
  /** Returns the recording of a run that was started with `record: true`, and otherwise `undefined`. */
  getRecording(runId: string): Promise<Recording | undefined>;
  /** Returns the matching runs, newest first. */
  list(filter?: RunFilter): Promise<RunInfo[]>;
  /** Returns the open requests of all paused runs, those of the newest run first. */
  requests(filter?: RequestFilter): Promise<OpenRequest[]>;
  /**
   * Ends a run permanently. A live owner stops at its next write. With `telemetry`, a `workflow.cancel` span is added
   * to the run's trace. Returns `false` if the run had ended, or does not exist.
   */
  cancel(runId: string, options?: { readonly telemetry?: TelemetrySink | undefined }): Promise<boolean>;
  /** Deletes one run, whatever its status. Its session keeps its history. Returns `false` if there is no such run. */
  deleteRun(runId: string): Promise<boolean>;
  /** Deletes finished runs. Returns the number of runs and sessions deleted. */
  prune(options: PruneOptions): Promise<number>;
  /** Deletes a session's history, its state and all its runs. Returns the number of runs and sessions deleted. */
  deleteSession(sessionId: string): Promise<number>;
  /** Closes the database connection. `await using` also calls it. */
  close(): Promise<void>;
}
