import { SpanloomError } from '@spanloom/sink';
import type { Answers } from '../common/options.ts';
import type { Budget } from '../common/usage.ts';
import type { Codec } from '../journal/codec.ts';
import { RECORDING_FORMAT, type CallEntry, type Entry, type RecordedStop } from '../recording/entries.ts';
import type { ChildEntry, Recording, RequestEntry } from '../recording/entries.ts';
import { expandDeltas, type Fields } from '../recording/fields-delta.ts';
import { fromPortableJson } from '../recording/portable-json.ts';

export type RecordedCall = Omit<CallEntry, 'input'> & { readonly input: Fields | undefined };

export type RecordedOperation = RecordedCall | RequestEntry;

export const hasOutcome = (operation: RecordedOperation, field: string): boolean =>
  operation.type !== 'request' && field in operation.outcome;

/** True for a call that returned, failed or timed out, and so has a turn in the recorded order. */
export const isSettledCall = (operation: RecordedOperation): operation is RecordedCall =>
  ['value', 'error', 'timeout'].some((field) => hasOutcome(operation, field));

/** What one resume supplied, by recorded request id. */
export interface AnswerBatch {
  readonly answers: Map<string, Answers[string]>;
  readonly expiredIds: Set<string>;
}

/** A recording, decoded and indexed. */
export interface RecordedRun {
  readonly codec: Codec;
  readonly start: Extract<Entry, { type: 'start' }>;
  /** The last budget that the run had. */
  readonly budget: Budget | undefined;
  /** The calls and requests that a replay must reach, in the order in which they were written. */
  readonly operations: readonly RecordedOperation[];
  /** By call id: the orders at which a child ended. */
  readonly childOrders: Map<string, number[]>;
  readonly batches: readonly AnswerBatch[];
  readonly sessions: ReadonlyMap<string, Fields>;
  /** By position: the errors with which a session refused a turn before it started. */
  readonly sessionRejections: ReadonlyMap<string, unknown[]>;
  /** How many times it was resumed after a failure or a crash. */
  readonly recoveryCount: number;
  /** Absent if the run had not stopped when it was read. */
  readonly stop: RecordedStop | undefined;
}

export const getCallId = ({
  type,
  position,
  key,
}: Pick<CallEntry | RequestEntry | ChildEntry, 'type' | 'position' | 'key'>): string =>
  JSON.stringify([type, position, String(key)]);

/** Throws `invalid_recording` or `unsupported_format`. */
export function decodeRecording(recording: Recording, codec: Codec): RecordedRun {
  if (
    typeof recording?.format !== 'number' ||
    !Array.isArray(recording.entries) ||
    typeof recording.runId !== 'string'
  ) {
    const message =
      'Expected a recording from store.getRecording(runId), or its parsed JSON. A run has one only if it was started with { record: true }.';
    throw new SpanloomError('invalid_recording', message);
  }
  if (recording.format > RECORDING_FORMAT) {
    const message = `The recording has format ${recording.format}, and this release reads up to ${RECORDING_FORMAT}. Upgrade @spanloom/workflow.`;
    throw new SpanloomError('unsupported_format', message);
  }
  const entries = recording.entries.map((entry) => fromPortableJson(entry, codec) as Entry);
  try {
    return { ...indexEntries(entries), codec };
  } catch (cause) {
    throw new SpanloomError('invalid_recording', 'The recording is incomplete or damaged. Export it again.', { cause });
  }
}

function indexEntries(entries: readonly Entry[]): Omit<RecordedRun, 'codec'> {
  const [start] = entries;
  if (start?.type !== 'start') throw new TypeError('The first entry is not the start of a run');
  const inputs = expandDeltas(entries);
  const operations: RecordedOperation[] = [];
  const batches: AnswerBatch[] = [{ answers: new Map(), expiredIds: new Set() }];
  const sessions = new Map<string, Fields>();
  const sessionRejections = new Map<string, unknown[]>();
  const children: ChildEntry[] = [];
  let { budget } = start;
  let stop: RecordedStop | undefined;
  let recoveryCount = 0;
  for (const [index, entry] of omitRefusedResumes(entries)) {
    if (entry.type === 'resume') {
      if (!stop || stop.status === 'failed') recoveryCount++;
      [stop, budget] = [undefined, entry.budget];
      batches.push({ answers: new Map(Object.entries(entry.answers)), expiredIds: new Set() });
    } else if (entry.type === 'stop') {
      const { type: _, ...fields } = entry;
      stop = fields;
    } else if (entry.type === 'expiry') batches.at(-1)!.expiredIds.add(entry.id);
    else if (entry.type === 'session') sessions.set(entry.position, inputs[index]!);
    else if (entry.type === 'rejection') {
      if (!sessions.has(entry.position)) sessionRejections.getOrInsert(entry.position, []).push(entry.error);
    } else if (entry.type === 'start' || entry.isIgnored) continue;
    else if (entry.type === 'child') children.push(entry);
    else operations.push(entry.type === 'request' ? entry : { ...entry, input: inputs[index] });
  }
  const childOrders = new Map<string, number[]>();
  for (const [id, ends] of Map.groupBy(children, getCallId)) {
    // A child that succeeded ends again only if a crash lost its record.
    childOrders.set(
      id,
      ends.filter((end) => end.hasFailed || end === ends.at(-1)).map(({ order }) => order),
    );
  }
  return {
    start,
    budget,
    operations: omitSuperseded(operations),
    childOrders,
    batches,
    sessions,
    sessionRejections,
    recoveryCount,
    stop,
  };
}

/** Returns the entries with their indexes, without those of a resume that did nothing because a session refused it. */
function omitRefusedResumes(entries: readonly Entry[]): [index: number, entry: Entry][] {
  const segments: [number, Entry][][] = [[]];
  for (const [index, entry] of entries.entries()) {
    if (entry.type === 'resume') segments.push([]);
    segments.at(-1)!.push([index, entry]);
  }
  const hasNoEffect = (entry: Entry): boolean =>
    entry.type === 'resume'
      ? Object.keys(entry.answers).length === 0
      : entry.type === 'rejection' || entry.type === 'stop' || (entry.type === 'child' && entry.hasFailed);
  const isRefused = (segment: [number, Entry][]): boolean =>
    segment.some(([, { type }]) => type === 'rejection') && segment.every(([, entry]) => hasNoEffect(entry));
  return segments.filter((segment) => !isRefused(segment)).flat();
}

/** A call that was interrupted or paused, or whose result was lost in a crash, counts only if it was not made again. */
function omitSuperseded(operations: readonly RecordedOperation[]): RecordedOperation[] {
  const lastById = new Map(operations.map((operation) => [getCallId(operation), operation]));
  return operations.filter((operation) => {
    if (operation.type === 'request' || 'error' in operation.outcome || 'timeout' in operation.outcome) return true;
    return lastById.get(getCallId(operation)) === operation;
  });
}
