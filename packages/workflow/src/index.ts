export { isSpanloomError, safeToShow, SpanloomError } from '@spanloom/sink';
export type { Context, Log } from './api/context.ts';
export { executor, type ExecutorFactory } from './api/executor.ts';
export { forEach, type Collected, type ForEachOptions, type ForEachProgress } from './api/for-each.ts';
export type { ResumeOptions, RunOptions, StreamOptions, SweepOptions } from './api/run-options.ts';
export type { Runnable } from './api/runnable.ts';
export type { InvokeOptions, Session, SessionOptions } from './api/session.ts';
export type { SweepFailure } from './api/resume-run.ts';
export type { RunStream } from './api/stream.ts';
export { workflow, type Workflow, type WorkflowOptions } from './api/workflow.ts';
export type { MaybePromise } from './common/coroutine.ts';
export { RunError, SessionBusyError } from './common/errors.ts';
export type { RunEvent, RunEventMap } from './common/events.ts';
export type { Addressed, Payload } from './common/messages.ts';
export type { Answers, HandlerOptions, Limit, Retry, RunContext } from './common/options.ts';
export type { CompletedResult, Dropped, NoOutputResult, PausedResult } from './common/result.ts';
export type { PendingRequest, ResultFields, RunResult, RunStatus } from './common/result.ts';
export type { Schema } from './common/schema.ts';
export type { Budget, Usage } from './common/usage.ts';
export type { GraphOptions, OutputOfGraph, Outputs } from './graph/build-graph.ts';
export type { EdgeGroup } from './graph/edge-group.ts';
export {
  sendTo,
  type AnyExecutor,
  type CheckedOf,
  type Executor,
  type InputOf,
  type OutputOf,
} from './graph/executor.ts';
export { from, type Cases, type EdgeBuilder } from './graph/from.ts';
export { join, optional, type JoinBuilder, type Optional } from './graph/join.ts';
export type { Migrate, SavedArrival, SavedGraph, SavedTask } from './graph/migration.ts';
export type { ClassCodec, Codecs } from './journal/codec.ts';
export type { Page, Row, RowKind, RowQuery, RowWrite, StoreBackend } from './persistence/backend.ts';
export { createStore } from './persistence/create-store.ts';
export { memoryStore } from './persistence/memory-store.ts';
export type { OpenRequest, PruneOptions, RequestFilter, RunFilter, Store, StoreOptions } from './persistence/store.ts';
export type { RunInfo } from './persistence/run-info.ts';
export type { Recording } from './recording/entries.ts';
export type { RequestOptions } from './runtime/request-answer.ts';
export type { Effect } from './runtime/run-effect.ts';
export { stateKey, type State, type StateKey } from './state/state-key.ts';
