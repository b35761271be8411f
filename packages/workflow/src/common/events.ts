import type { Outcome } from '@spanloom/semconv';
import { findItemIndex, listCallIds, toIdPath, type PathNode } from './path.ts';
import type { Dropped, PendingRequest } from './result.ts';

/** The fields of each stream event, by `type`. `@spanloom/agent` adds its events by declaration merging. */
export interface RunEventMap {
  'run-start': { runId: string };
  'run-end': { runId: string; outcome: Outcome; why: string | undefined; error: unknown };
  'executor-start': { executor: string; step: number };
  'executor-end': { executor: string; outcome: Outcome; sent: number };
  request: PendingRequest & { key: string };
  retry: { attempt: number; delay: number; error: unknown };
  dropped: Dropped;
  /** `isPreliminary` marks a value that a generator yielded on the way to its result. */
  custom: { data: unknown; isPreliminary?: true };
  output: { output: unknown };
  /** The stream's buffer was full, and discarded its `lost` oldest events. */
  overflow: { lost: number };
}

export type EventDetail = {
  [Type in keyof RunEventMap]: Readonly<{ type: Type } & RunEventMap[Type]>;
}[keyof RunEventMap];

/** An event of `stream`. `path` holds the executor ids from the root workflow to the event's source. */
export type RunEvent = EventDetail & {
  readonly path: readonly string[];
  /** For an event from inside `forEach`: the index of the innermost item. */
  readonly itemIndex?: number;
  /** The ids of the enclosing calls, such as an agent's tool calls, outermost first. Absent if there is none. */
  readonly callIds?: readonly string[];
};

export type EventListener = (event: RunEvent) => void;

/** Adds the position of `source` to an event. */
export function toRunEvent(source: PathNode, detail: EventDetail): RunEvent {
  const event: EventDetail & { path: string[]; itemIndex?: number; callIds?: string[] } = {
    ...detail,
    path: toIdPath(source),
  };
  const itemIndex = findItemIndex(source);
  const callIds = listCallIds(source);
  if (itemIndex !== undefined) event.itemIndex = itemIndex;
  if (callIds.length > 0) event.callIds = callIds;
  return event;
}
