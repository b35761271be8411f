import type { Span, SpanSpec } from '@spanloom/sink';
import type { MaybePromise } from '../common/coroutine.ts';
import { wrapInRunError } from '../common/errors.ts';
import { yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import type { EventDetail, RunEventMap } from '../common/events.ts';
import { isAsyncGenerator } from '../common/messages.ts';
import type { HandlerOptions, Retry } from '../common/options.ts';
import { toIdPath } from '../common/path.ts';
import type { Budget } from '../common/usage.ts';
import type { Graph } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { LocalKey, RecordKey } from '../journal/record-key.ts';
import { abortOnTimeout, drainGenerator, runWithLimit } from '../runtime/call-handler.ts';
import { CancellationScope } from '../runtime/cancellation-scope.ts';
import { deriveContext, type Attempt, type ExecutionContext } from '../runtime/execution.ts';
import type { GraphResult } from '../runtime/graph-run.ts';
import { getEnclosingContext } from '../runtime/ambient-context.ts';
import type { ExternalCall } from '../runtime/interceptor.ts';
import { requestAnswer, type EngineRequestOptions } from '../runtime/request-answer.ts';
import { runEffect } from '../runtime/run-effect.ts';
import { reportRetry, runWithRetry, type RetryHooks } from '../runtime/retry.ts';
import { callChild, type ChildCall } from '../runtime/run-child.ts';
import { isInsideChildGroup, isRunLevelError, callChildren, type RunChildrenOptions } from '../runtime/run-children.ts';
import { runGraph, type RunGraphOptions } from '../runtime/run-graph.ts';
import { runNested, type SessionMode } from '../runtime/runnable-run.ts';
import { UsageTracker } from '../runtime/usage-tracker.ts';
import { GET_ATTEMPT, HandlerContext, type Context } from './context.ts';
import type { Runnable } from './runnable.ts';

type Scope = Pick<CancellationScope, 'aborted' | 'signal' | 'race' | 'throwIfAborted'>;

/** An extension's view of a position in a run. The `with` methods return a derived context. */
export class EngineContext {
  protected readonly inner: ExecutionContext;

  constructor(inner: ExecutionContext) {
    this.inner = inner;
  }

  /** The context of the graph whose handler started the current asynchronous call, until its run ends. */
  static get current(): EngineContext | undefined {
    const context = getEnclosingContext();
    return context && new EngineContext(context);
  }

  /** The id of the current executor. */
  get id(): string {
    return this.inner.path.id;
  }

  get run(): { readonly id: string; readonly sessionId: string | undefined } {
    return this.inner.run;
  }

  get scope(): Scope {
    return this.inner.scope;
  }

  get span(): Span | undefined {
    return this.inner.span;
  }

  /** Typed records, which are saved with the next checkpoint and deleted when the executor's result is recorded. */
  get journal(): Pick<JournalNode, 'get' | 'put'> {
    return this.inner.journal;
  }

  get usage(): Pick<UsageTracker, 'total' | 'add' | 'addUnsaved' | 'runWithinBudget'> {
    return this.inner.usage;
  }

  /** A caller reads the run's events. */
  get isStreaming(): boolean {
    return this.inner.run.emit !== undefined;
  }

  get isTraced(): boolean {
    return this.inner.run.telemetry !== undefined;
  }

  /** Returns the value that the nearest `withValue` set for `key`. */
  getValue<Value>(key: LocalKey<Value>): Value | undefined {
    return this.inner.values?.[key] as Value | undefined;
  }

  withValue<Value>(key: LocalKey<Value>, value: NoInfer<Value>): EngineContext {
    return this.#derive({ values: { ...this.inner.values, [key]: value } });
  }

  withSpan(span: Span | undefined): EngineContext {
    return span ? this.#derive({ span }) : this;
  }

  /** The derived context sums its own usage, which also counts towards this one's, and enforces `budget` on it. */
  withUsageTracker(budget: Budget | undefined): EngineContext {
    return this.#derive({ usage: new UsageTracker(this.inner.journal, this.inner.usage, budget) });
  }

  /** Starts a child of `span`. Returns `undefined` if telemetry is off. */
  startSpan(spec: SpanSpec): Span | undefined {
    return this.inner.run.telemetry?.start({ parent: this.span?.ref, ...spec });
  }

  emit(event: EventDetail): void {
    this.inner.run.emit?.(this.inner.path, event);
  }

  /** Runs `graph` in this context's journal node, or continues it from its checkpoint. */
  runGraph(graph: Graph, input: unknown, options?: RunGraphOptions): Promise<GraphResult> {
    return runGraph(graph, input, this.inner, options);
  }

  /** Calls `work` with retries, and reports each one as an event of the stream and of `span`. */
  runWithRetry<T>(retry: Retry, work: () => Promise<T>, hooks?: Pick<RetryHooks<T>, 'getRequestedDelay'>): Promise<T> {
    return runWithRetry(this.inner, retry, work, hooks);
  }

  reportRetry(retry: RunEventMap['retry']): void {
    reportRetry(this.inner, retry);
  }

  /** Calls `work` when `limit` admits it, in a scope that `timeout` aborts. `id` names the work in the timeout's error. */
  runWithLimits<T>(
    id: string,
    { limit, timeout }: Omit<HandlerOptions, 'retry'>,
    work: (scope: Scope) => Promise<T>,
  ): Promise<T> {
    const { scope } = this.inner;
    if (limit) return runWithLimit(limit, scope, () => this.runWithLimits(id, { timeout }, work));
    if (timeout === undefined) return work(scope);
    const timedScope = new CancellationScope(scope);
    const timer = setTimeout(abortOnTimeout, timeout, timedScope, id, timeout);
    return work(timedScope).finally(() => (clearTimeout(timer), timedScope.close()));
  }

  /** Returns a promise to await in a long loop, so that timers and aborts are not starved. */
  yieldIfNeeded(): Promise<void> | undefined {
    return yieldIfTimeSliceElapsed();
  }

  /** Wraps `error` in a `RunError` that names the current executor. */
  toRunError(error: unknown): Error {
    return wrapInRunError(this.run.id, toIdPath(this.inner.path), error);
  }

  /** For the engine only. */
  static unwrap(context: EngineContext): ExecutionContext {
    return context.inner;
  }

  #derive(changes: Parameters<typeof deriveContext>[1]): EngineContext {
    return new EngineContext(deriveContext(this.inner, changes));
  }
}

/** An extension's view of one attempt of a handler. It adds the recorded operations to `EngineContext`. */
export class EngineAttempt extends EngineContext {
  declare protected readonly inner: Attempt;
  #ctx: Context | undefined;

  /** Returns the attempt behind a handler's `ctx`. */
  static from(ctx: Context): EngineAttempt {
    const attempt = new EngineAttempt((ctx as HandlerContext)[GET_ATTEMPT]());
    attempt.#ctx = ctx;
    return attempt;
  }

  /** The public context, for the application's callbacks. */
  get ctx(): Context {
    return (this.#ctx ??= new HandlerContext(this.inner));
  }

  /** The `type` of the executor that runs this one as a child. `undefined` for a task of a graph. */
  get parentType(): string | undefined {
    return this.inner.execution.parent?.execution.definition.type;
  }

  /** It is a task of one of its graph's `output` executors. */
  get isGraphOutput(): boolean {
    const { id, parent, graphRun } = this.inner.execution;
    return !parent && graphRun.graph.nodes.get(id)!.isOutput;
  }

  /** It runs, at any depth, under `runChildren`. */
  get isInsideChildGroup(): boolean {
    return isInsideChildGroup(this.inner);
  }

  /** Like `journal.get`, but does not create the journal node. */
  findRecord<Value>(key: RecordKey<Value>): Value | undefined {
    return this.inner.execution.findJournal()?.get(key);
  }

  /** Like `ctx.once`, but a replay calls `effect`. The records that `onRecord` writes are saved atomically with the result. */
  runEffect<T>(key: string, effect: () => MaybePromise<T>, onRecord?: () => void): Promise<T> {
    return runEffect(this.inner, key, effect, { onRecord });
  }

  /** Calls `execute`, unless a replay has the result. Wrap each call that leaves the run, so that it can be recorded. */
  intercept<T>(call: ExternalCall, execute: () => Promise<T>): Promise<T> {
    const { interceptor } = this.inner;
    return interceptor ? interceptor.intercept(this.inner, call, execute) : execute();
  }

  /** Like `ctx.request`, with further `fields` for the request. */
  request(key: string, payload: unknown, options?: EngineRequestOptions): Promise<unknown> {
    return requestAnswer(this.inner, key, payload, options);
  }

  /** Like `ctx.run`. The child inherits `context`, which must be derived from this attempt. */
  runChild(call: ChildCall, context: EngineContext = this): Promise<unknown> {
    return callChild(this.inner, call, EngineContext.unwrap(context));
  }

  /** Runs children concurrently, like `forEach`. `key` identifies this call among the attempt's operations. */
  runChildren(key: string, options: RunChildrenOptions): Promise<unknown[]> {
    return callChildren(this.inner, key, options);
  }

  /** Runs a workflow or an agent in this attempt's journal node. If it pauses, so does the attempt. */
  runNested(
    runnable: Pick<Runnable<never, unknown>, '~runnable'>,
    input: unknown,
    mode?: Pick<SessionMode, 'isStateless'>,
  ): Promise<GraphResult> {
    return runNested(runnable['~runnable'], input, this.inner, mode);
  }

  /** Awaits a graph that `run` starts in a context derived from this attempt. If it pauses, so does the attempt. */
  async runSubgraph(run: () => Promise<GraphResult>): Promise<GraphResult> {
    this.inner.assertActive();
    const result = await run();
    if (result.waitingFor.length > 0) throw this.inner.pause(result.waitingFor);
    return result;
  }

  /** If `value` is an async generator, passes what it yields to `onValue`, and resolves with its last value. */
  drainIfGenerator(value: unknown, onValue: (value: unknown) => void): Promise<unknown> | undefined {
    if (!isAsyncGenerator(value)) return undefined;
    let last: unknown;
    return drainGenerator(value, this.inner.scope, (next) => onValue((last = next))).then((returned) =>
      returned === undefined ? last : returned,
    );
  }

  /** True for a child's error that must fail the run instead of being converted to a result, such as a spent budget. */
  isRunLevelError(error: unknown): boolean {
    return isRunLevelError(error, this.inner);
  }
}
