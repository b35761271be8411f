import type { Answers } from '../common/options.ts';
import type { Usage } from '../common/usage.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { RunEnd, SessionRequest, SessionTurn } from './persistence.ts';
import type { StoredRequest } from './request-records.ts';
import type { RequestRegistry } from './request-registry.ts';
import type { UsageTracker } from './usage-tracker.ts';

/** A call that leaves the run: the function of a `once`, a request to a model, or the body of a tool. */
export interface ExternalCall {
  readonly kind: 'effect' | 'model' | 'tool';
  /** Identifies it among the calls of its execution. For a tool, its name. */
  readonly key: string;
  /** Returns what a replay compares, as savable data. An array that grows from call to call is recorded once. */
  readonly getInput?: () => Readonly<Record<string, unknown>>;
  /** Returns the usage of the call after it has ended, which a replay adds to the run's. */
  readonly getUsage?: () => readonly Usage[];
  /** For a tool: converts its result to the value that the application's function returned. */
  readonly toOutput?: (result: never) => unknown;
  /** A replay executes it, because all that it does is intercepted in turn, as in a sub-agent. */
  readonly isTransparent?: boolean | undefined;
}

/** Sits between a run and everything outside it, to record that or to replay it. */
export interface Interceptor<Attempt> {
  /** Returns the result of `call`, from `execute` or from elsewhere. */
  intercept<T>(attempt: Attempt, call: ExternalCall, execute: () => Promise<T>): Promise<T>;
  /** While it is set, retries have no delay and no request passes its deadline. */
  readonly isReplaying?: boolean;
  /** If present, it counts the run's usage too. */
  readonly sharedUsage?: UsageTracker;
  /** Returns the interceptor for a run that a handler starts, whose journal is `root`. `undefined` keeps its `own`. */
  createNestedInterceptor?(
    runnableId: string,
    root: JournalNode,
    own?: Interceptor<Attempt>,
  ): Interceptor<Attempt> | undefined;
  /** Calls `work`, which runs the handler of `attempt`. */
  runHandler?(attempt: Attempt, work: (attempt: Attempt) => unknown): unknown;
  /** A request cannot pause the run. */
  onMissingStore?(attempt: Attempt, error: Error): void;
  onStart?(input: unknown): void;
  /** Called after the answers have been recorded. */
  onResume?(answers: Answers, requests: RequestRegistry): void;
  onStop?(end: RunEnd): void;
  onAttemptStart?(attempt: Attempt): void;
  /** The handler starts another operation, or pauses. */
  onContinue?(attempt: Attempt): void;
  /** A `ctx.run` child has ended. Its caller observes that only after a returned promise. */
  onChildEnd?(caller: Attempt, key: string, hasFailed: boolean): Promise<void> | undefined;
  onAttemptEnd?(attempt: Attempt): void;
  /** The handler calls `ctx.request`. The returned function is called later, if that creates a request. */
  observeRequest?(attempt: Attempt): (request: StoredRequest) => void;
  onExpiry?(requestId: string): void;
  /** Returns the requested turn, from `open` or from elsewhere. */
  openSession?(request: SessionRequest, open: () => Promise<SessionTurn>): Promise<SessionTurn>;
}
