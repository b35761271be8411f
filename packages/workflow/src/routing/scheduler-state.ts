// Plain data. No module in this directory reads a clock, starts a span or does I/O.
import { DeliveryStatus } from '@spanloom/semconv';
import type { SpanRef } from '@spanloom/sink';
import type { RoutingFacts } from '@spanloom/sink/routing';
import type { Dropped, DropReason } from '../common/result.ts';
import type { Decider } from '../graph/edge-group.ts';

/** The target of a message that is addressed to an unknown executor. No executor id is empty. */
export const UNKNOWN_TARGET_ID = '';

/** A message that an executor has sent. The field names are stored. */
export interface OutgoingMessage {
  readonly message: unknown;
  readonly target?: string | undefined;
  /** Its `message.send` span. */
  readonly ref?: SpanRef | undefined;
}

/** A dropped message as a graph run keeps it. Format 1 stored no `facts`. */
export interface Drop extends Dropped {
  readonly facts?: RoutingFacts | undefined;
}

/** A message that is queued for an executor. The field names are stored. */
export interface Task {
  /** Unique in its graph run, and independent of timing. */
  readonly id: number;
  readonly executor: string;
  message: unknown;
  /** The `message.send` spans that caused it. */
  readonly links?: readonly SpanRef[] | undefined;
  /** Set when the handler has finished. */
  sends?: readonly OutgoingMessage[] | undefined;
  /** Set if the executor is a nested graph that had no output: the reasons, for the outer run's `why`. */
  silence?: { readonly dropped: readonly Drop[]; readonly deadEnds: readonly string[] };
  /** Set while it is paused: the ids of its open requests. */
  waitingFor?: readonly string[] | undefined;
}

/** The work that a graph run has outstanding. */
export interface SchedulerState {
  /** The number of committed steps. */
  step: number;
  nextTask: number;
  /** The tasks of the current step. */
  queue: Task[];
  paused: Task[];
  /** The buffered inputs of each waiting join, by edge group id and then by source. */
  readonly joinBuffers: Map<string, Map<string, OutgoingMessage>>;
}

/** What one edge group does with one message. Each `target` is an index into the group's targets. */
export interface RoutingDecision {
  readonly status: DeliveryStatus;
  readonly deliveries: readonly { readonly target: number; readonly message: unknown }[];
  readonly skipped: readonly { readonly target: number; readonly reason: DropReason; readonly issues?: string }[];
  readonly error?: unknown;
  /** What rejected the message, chose its targets, or threw. */
  readonly decider?: Decider | undefined;
  /** The targets that a switch or selector chose, before the address and the schemas were applied. */
  readonly selected?: ReadonlySet<number> | undefined;
}

export function createFailedDecision(error: unknown): RoutingDecision {
  return { status: DeliveryStatus.exception, deliveries: [], skipped: [], error };
}

/** The id of the task that handles a graph's input. */
export const FIRST_TASK_ID = 0;

export function createSchedulerState(start: string, input: unknown): SchedulerState {
  const queue = [{ id: FIRST_TASK_ID, executor: start, message: input }];
  return { step: 0, nextTask: FIRST_TASK_ID + 1, queue, paused: [], joinBuffers: new Map() };
}

/** Queues the paused tasks that have a request that is no longer open. */
export function queueAnsweredTasks(scheduler: SchedulerState, isOpen: (requestId: string) => boolean): void {
  const stillPaused: Task[] = [];
  for (const task of scheduler.paused) {
    if (task.waitingFor?.every(isOpen)) stillPaused.push(task);
    else scheduler.queue.push({ ...task, waitingFor: undefined });
  }
  scheduler.paused = stillPaused;
}
