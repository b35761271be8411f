// The runtime's object model: Run > GraphRun > Execution > Attempt. These types refer to each other, so they share a file.
import { SpanloomError, type Fields, type Span, type SpanRef, type SpanSpec } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import type { HandlerOptions } from '../common/options.ts';
import type { PathNode } from '../common/path.ts';
import type { SmallMap } from '../common/small-map.ts';
import { getNodeDefinition } from '../graph/executor.ts';
import type { GraphNodeDefinition } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { isInsideChild } from '../journal/node-names.ts';
import type { Task } from '../routing/scheduler-state.ts';
import { findStateAccess } from '../state/effect-frame.ts';
import { ReplayableState } from '../state/replayable-state.ts';
import type { StateAccess } from '../state/state-access.ts';
import { getTaskPath, StateBuffer, type StateOwner } from '../state/state-buffer.ts';
import { CancellationScope } from './cancellation-scope.ts';
import type { FailureLog } from './failure-log.ts';
import type { Interceptor } from './interceptor.ts';
import { OperationQueue } from './operation-queue.ts';
import type { StoredRequest } from './request-records.ts';
import type { GraphRun } from './graph-run.ts';
import type { Run } from './run.ts';
import type { UsageTracker } from './usage-tracker.ts';

/** An executor as the runtime runs it. */
export interface ExecutorDefinition extends GraphNodeDefinition, HandlerOptions {
  /** The span's `executor.implementation.id`. Default: `id`. */
  readonly implementation?: string | undefined;
  /** Replaces the `executor.process` span. */
  readonly tracing?: ExecutorTracing | undefined;
  /** It emits no `executor-start` or `executor-end` event. */
  readonly isSilent?: boolean | undefined;
  /** Returns a message, an async generator of messages, the result of `sendAll`, or a promise of any of these. */
  handle(message: unknown, attempt: Attempt): unknown;
}

/** Returns the definition of an executor. Throws `invalid_option` for `option` of `owner` if it is not one. */
export function getDefinition(executor: unknown, owner: string, option: string): ExecutorDefinition {
  return getNodeDefinition(executor, owner, option) as ExecutorDefinition;
}

/** Describes the span of an execution. */
export interface ExecutorTracing {
  /** Returning `undefined` runs the handler in the span of its caller. */
  describeStart(execution: ExecutionInfo): SpanSpec | undefined;
  describeOutput?(output: unknown): Fields | undefined;
  describeError?(error: unknown): Fields;
}

export interface ExecutionInfo {
  readonly id: string;
  readonly message: unknown;
  readonly run: Pick<Run, 'id' | 'sessionId'>;
  /** The number of the graph's current step, from 1. */
  readonly stepNumber: number;
  readonly parentSpan: SpanRef | undefined;
}

/** What a graph or a child inherits from the code that runs it. */
export interface ExecutionContext {
  readonly run: Run;
  readonly scope: CancellationScope;
  readonly path: PathNode;
  readonly journal: JournalNode;
  readonly span: Span | undefined;
  readonly usage: UsageTracker;
  /** The id of the nearest enclosing workflow. */
  readonly workflowId: string | undefined;
  /** The values that extensions have attached, by context key. */
  readonly values: Readonly<Record<symbol, unknown>> | undefined;
  /** An enclosing handler has `retry`, so this part of the run may be replayed in this process. */
  readonly mayBeRetried: boolean;
  /** If absent, executions run in this process. */
  readonly driver: Driver | undefined;
  /** Present if the run is recorded or replayed. */
  readonly interceptor?: Interceptor<Attempt> | undefined;
}

/** Copies `context` with the given fields replaced. */
export function deriveContext(
  context: ExecutionContext,
  changes: Partial<Pick<ExecutionContext, 'span' | 'usage' | 'workflowId' | 'values'>>,
): ExecutionContext {
  const { run, scope, path, journal, mayBeRetried, driver, interceptor } = context;
  const {
    span = context.span,
    usage = context.usage,
    workflowId = context.workflowId,
    values = context.values,
  } = changes;
  return { run, scope, path, journal, span, usage, workflowId, values, mayBeRetried, driver, interceptor };
}

/** Decides where each execution runs, for a run under an external scheduler. */
export interface Driver {
  /** Runs the execution here, returns the result that it had in another process, or returns `suspended`. Never rejects. */
  execute(execution: Execution): Promise<ExecutionResult>;
  /** Called when every branch of the run is suspended. If it rejects, the run ends with that error instead. */
  prepareSuspension(): Promise<void>;
}

/** `suspended` means that a driver will continue the execution later, possibly in another process. */
export type ExecutionResult =
  | { readonly outcome: 'completed'; readonly messages: readonly unknown[] }
  | { readonly outcome: 'paused'; readonly waitingFor: readonly string[] }
  | { readonly outcome: 'failed'; readonly error: unknown }
  // If the handler was abandoned, `lateReturn` resolves if it still finishes, without writing the state.
  | { readonly outcome: 'cancelled'; readonly error: unknown; readonly lateReturn?: Promise<unknown> | undefined }
  | { readonly outcome: 'suspended' };

/** The options that the concurrent children of one `runChildren` call share. */
export interface ChildGroup {
  readonly concurrency: number;
  /** A child's failure becomes its result. */
  readonly collects: boolean;
  readonly newTrace?: boolean | undefined;
}

/** One executor handling one message, across all its attempts. It is a task of a graph, or a child of a handler. */
export abstract class Execution implements ExecutionInfo, PathNode {
  readonly definition: ExecutorDefinition;
  readonly context: ExecutionContext;
  readonly scope: CancellationScope;
  /** The graph run and the task that it is, or is a descendant of. */
  readonly graphRun: GraphRun;
  readonly task: Task;
  abstract message: unknown;
  /** Its own journal node. It is created on first use, because most handlers record nothing. */
  abstract readonly journal: JournalNode;
  /** Orders its state writes among those of its siblings. */
  abstract readonly position: number;
  /** The state buffer of its latest attempt that used the state. */
  lastState: StateBuffer | undefined;
  /** For a child: the attempt that runs it, its group, and its index if it is an item of `forEach`. */
  declare readonly parent?: Attempt | undefined;
  declare readonly group?: ChildGroup | undefined;
  declare readonly itemIndex?: number | undefined;

  constructor(
    definition: ExecutorDefinition,
    context: ExecutionContext,
    scope: CancellationScope,
    graphRun: GraphRun,
    task: Task,
  ) {
    this.definition = definition;
    this.context = context;
    this.scope = scope;
    this.graphRun = graphRun;
    this.task = task;
  }

  get id(): string {
    return this.definition.id;
  }

  get parentPath(): PathNode {
    return this.context.path;
  }

  get run(): Run {
    return this.context.run;
  }

  get stepNumber(): number {
    return this.graphRun.scheduler.step + 1;
  }

  get parentSpan(): SpanRef | undefined {
    return this.context.span?.ref;
  }

  get mayBeRetried(): boolean {
    return this.definition.retry !== undefined || this.context.mayBeRetried;
  }

  /** Its handler may run again, so the order of its operations is recorded, and it gets copies of recorded values. */
  get isReplayable(): boolean {
    return this.context.run.persistence !== undefined || this.mayBeRetried;
  }

  /** Nothing reads its records unless it is replayable, or a caller may repeat the `ctx.run` call that it is part of. */
  get needsRecords(): boolean {
    return this.isReplayable || this.parent !== undefined || isInsideChild(this.context.journal);
  }

  /** Returns `journal` only if that node exists. */
  abstract findJournal(): JournalNode | undefined;

  /** Accepts the messages and state writes of the attempt that finished. Called while its span is open. */
  abstract complete(messages: readonly unknown[], attempt: Attempt): void;
}

/** One call of an execution's handler. It is also the context of the graphs and children that the handler runs. */
export class Attempt implements ExecutionContext {
  readonly execution: Execution;
  readonly run: Run;
  readonly scope: CancellationScope;
  readonly span: Span | undefined;
  /** Present after the handler has used the state. */
  stateBuffer: StateBuffer | undefined;
  /** Present after it has paused. The runtime reads this and not the thrown error, so `catch` cannot swallow a pause. */
  waitingFor: Set<string> | undefined;
  isSuspended = false;
  hasReturned = false;
  hasEnded = false;
  /** The engine threw the abort's reason into the handler, so what the handler returns is not its real result. */
  wasInterrupted = false;
  /** What the handler returned, if that is a promise. */
  handlerPromise: PromiseLike<unknown> | undefined;
  /** These are present after the handler has needed them. */
  operationQueue: OperationQueue | undefined;
  failures: FailureLog | undefined;
  /** By operation name: the number of its calls that have failed, or `'used'` if one has succeeded or is in flight. */
  callStates: SmallMap<number | 'used'> | undefined;
  /** By operation name: the last `ctx.run` call that was executed. */
  childCalls: Map<string, { readonly definition: ExecutorDefinition; readonly input: unknown }> | undefined;
  /** By key: the recorded requests that this attempt has not repeated yet. */
  unclaimedRequests: Map<string, StoredRequest[]> | undefined;
  /** 0 is the position of a group that is all that the handler does. */
  #position = 1;

  constructor(execution: Execution, span: Span | undefined) {
    this.execution = execution;
    this.run = execution.run;
    this.scope = new CancellationScope(execution.scope);
    this.span = span;
  }

  get path(): PathNode {
    return this.execution;
  }

  get journal(): JournalNode {
    return this.execution.journal;
  }

  get usage(): UsageTracker {
    return this.execution.context.usage;
  }

  get workflowId(): string | undefined {
    return this.execution.context.workflowId;
  }

  get values(): ExecutionContext['values'] {
    return this.execution.context.values;
  }

  get mayBeRetried(): boolean {
    return this.execution.mayBeRetried;
  }

  get interceptor(): Interceptor<Attempt> | undefined {
    return this.execution.context.interceptor;
  }

  get driver(): Driver | undefined {
    return this.execution.definition.isContainer ? this.execution.context.driver : undefined;
  }

  get state(): StateBuffer {
    if (this.stateBuffer) return this.stateBuffer;
    const { execution } = this;
    const owner = new AttemptStateOwner(this);
    this.stateBuffer = execution.isReplayable
      ? new ReplayableState(owner, execution.graphRun.graph.appendOnlyKey)
      : new StateBuffer(owner);
    if (!this.hasEnded) execution.lastState = this.stateBuffer;
    return this.stateBuffer;
  }

  get replayableState(): ReplayableState | undefined {
    return this.execution.isReplayable ? (this.stateBuffer as ReplayableState | undefined) : undefined;
  }

  get operations(): OperationQueue {
    return (this.operationQueue ??= new OperationQueue(this.execution.isReplayable, (getRequestIds, areAllOutrun) => {
      // The requests lost a race, such as `Promise.any`, and the handler has finished without their answers.
      if (this.hasReturned && areAllOutrun) return new SpanloomError('handler_ended', 'The request was withdrawn.');
      if (!this.scope.aborted) return this.pause(getRequestIds());
      this.wasInterrupted = this.scope.isObserved = true;
      return this.scope.reason;
    }));
  }

  takePosition(): number {
    return this.#position++;
  }

  /** The same on every attempt and resume of this execution, and different for every other execution. */
  getIdempotencyKey(key = ''): string {
    return hashText(JSON.stringify([this.run.id, this.journal.path, key]), 32);
  }

  /** Marks the attempt as paused, and returns the error that unwinds its handler. */
  pause(requestIds: Iterable<string>): Error {
    if (!this.waitingFor) this.#recordFailures();
    this.waitingFor ??= new Set();
    for (const id of requestIds) this.waitingFor.add(id);
    return new SpanloomError('paused', 'The run is paused for an answer. This handler runs again when it is resumed.');
  }

  /** Marks the attempt as suspended, and returns the error that unwinds its handler. */
  suspend(): Error {
    this.isSuspended = true;
    return new SpanloomError('paused', 'The run is suspended until its scheduler has run the pending executors.');
  }

  /** Throws if the attempt is aborted, paused or has ended. */
  assertActive(): void {
    if (this.scope.aborted) this.wasInterrupted = true;
    this.scope.throwIfAborted();
    if (this.waitingFor) throw this.pause([]);
    if (this.hasEnded) {
      throw new SpanloomError('handler_ended', `"${this.execution.id}" used its ctx after it ended. Await the call.`);
    }
  }

  /** The handler continues after the failures that it has observed, so they must be durable before the next effect. */
  startOperation(isEffectOrChild: boolean): void {
    this.assertActive();
    this.replayableState?.logSets();
    this.replayableState?.onOperation(isEffectOrChild);
    if (this.#recordFailures()) this.run.persistence?.flushBeforeNextEffect();
  }

  endOperation(isEffectOrChild: boolean): void {
    this.replayableState?.onOperation(isEffectOrChild && !this.waitingFor);
  }

  #recordFailures(): boolean {
    this.interceptor?.onContinue?.(this);
    return this.failures?.recordAll(this.operations.currentOrder) ?? false;
  }
}

/** What a state buffer needs to know about its attempt. */
class AttemptStateOwner implements StateOwner {
  readonly step: StateOwner['step'];
  readonly task: Task;
  readonly position: number;
  readonly path: StateOwner['path'];
  readonly parent: StateOwner['parent'];
  readonly hasSiblings: boolean;
  readonly #attempt: Attempt;

  constructor(attempt: Attempt) {
    const { graphRun, task, parent, position, group, definition } = attempt.execution;
    this.parent = parent?.state.log;
    const parentPath = this.parent?.owner.path ?? getTaskPath(task);
    this.step = graphRun.writes;
    this.task = task;
    this.position = position;
    this.path = parent && group ? [...parentPath, { group: parent.journal, index: position }] : parentPath;
    // A `forEach` that is a task reads nothing. A paused task joins this step if it is interrupted and then resumed.
    const { queue, paused } = graphRun.scheduler;
    this.hasSiblings = parent ? group !== undefined : !definition.isContainer && queue.length + paused.length > 1;
    this.#attempt = attempt;
  }

  getJournal(): JournalNode {
    return this.#attempt.journal;
  }

  findJournal(): JournalNode | undefined {
    return this.#attempt.execution.findJournal();
  }

  takePosition(): number {
    return this.#attempt.takePosition();
  }

  findStateAccess(): StateAccess | undefined {
    return findStateAccess(this.#attempt);
  }

  onInitialize(key: string): void {
    this.#attempt.execution.graphRun.saveInitialValue(key);
  }
}
