import type { Codec } from '../journal/codec.ts';
import { listEnclosingPositions, omitVisitNumbers } from '../recording/position.ts';
import { isSameOperation, type Operation } from './divergence.ts';
import { getCallId, hasOutcome, type RecordedOperation } from './recorded-run.ts';

/** Matches the operations of a replay with the recorded ones, and tracks those that it has not reached. */
export interface OperationIndex {
  /** Returns the recorded operation that stands for `actual`, and marks it as reached. */
  takeMatch(actual: Operation): RecordedOperation | undefined;
  /** Returns the operations at or under `position` that the replay has yet to reach, in recorded order. */
  listUnreached(position?: string): IteratorObject<RecordedOperation>;
}

/** Matches an operation by its type, position and key. */
export class PositionIndex implements OperationIndex {
  readonly #unreached: Set<RecordedOperation>;
  readonly #byCallId: Map<string, RecordedOperation[]>;
  /** Each operation is listed under its own position and all that enclose it. */
  readonly #byPosition: Map<string, RecordedOperation[]>;

  constructor(operations: readonly RecordedOperation[]) {
    this.#unreached = new Set(operations);
    this.#byCallId = Map.groupBy(operations, getCallId);
    this.#byPosition = new Map([['', [...operations]]]);
    for (const operation of operations) {
      for (const position of listEnclosingPositions(operation.position))
        this.#byPosition.getOrInsert(position, []).push(operation);
    }
  }

  takeMatch(actual: Operation): RecordedOperation | undefined {
    const candidates = this.#byCallId.get(getCallId(actual)) ?? [];
    // A call that is still paused is made again by each resume that reaches its handler.
    return (
      candidates.find((each) => this.#unreached.delete(each)) ?? candidates.find((each) => hasOutcome(each, 'requests'))
    );
  }

  listUnreached(position = ''): IteratorObject<RecordedOperation> {
    const operations = this.#byPosition.get(position) ?? [];
    return operations.values().filter((each) => this.#unreached.has(each) && !hasOutcome(each, 'isInterrupted'));
  }
}

/** Matches an operation by its content, because a live model may take other turns, or make its calls in another order. */
export class ContentIndex implements OperationIndex {
  readonly #codec: Codec;
  /** An operation is reached when an equal one has occurred, however often. */
  readonly #unreached: Set<RecordedOperation>;
  readonly #used = new Set<RecordedOperation>();
  readonly #candidates: Map<string, RecordedOperation[]>;

  constructor(operations: readonly RecordedOperation[], codec: Codec) {
    this.#codec = codec;
    this.#unreached = new Set(operations.filter((each) => each.type !== 'model' && !hasOutcome(each, 'isInterrupted')));
    this.#candidates = Map.groupBy(this.#unreached, getContentKey);
  }

  takeMatch(actual: Operation): RecordedOperation | undefined {
    const all = this.#candidates.get(getContentKey(actual)) ?? [];
    const equal = all.filter((each) => isSameOperation(each, actual, this.#codec));
    for (const each of equal) this.#unreached.delete(each);
    const nearest = selectNearest(equal, actual);
    // An answer is given once, and a result as often as it is asked for.
    const match =
      nearest.find((each) => !this.#used.has(each)) ?? (actual.type === 'request' ? undefined : nearest.at(-1));
    if (match) this.#used.add(match);
    return match;
  }

  /** Until the run ends, the model may still make any call. */
  listUnreached(position?: string): IteratorObject<RecordedOperation> {
    return position === undefined ? this.#unreached.values() : [].values();
  }
}

/** An effect has no input, so only its position tells it from that of another item or child. */
function getContentKey({ type, key, position }: Operation): string {
  return getCallId({ type, key, position: type === 'effect' ? omitVisitNumbers(position) : '' });
}

/** Returns the candidates that share the innermost step, item or child with `actual`. */
function selectNearest(candidates: RecordedOperation[], actual: Operation): RecordedOperation[] {
  for (const position of listEnclosingPositions(omitVisitNumbers(actual.position)).reverse()) {
    const inside = candidates.filter((each) => `${omitVisitNumbers(each.position)}/`.startsWith(`${position}/`));
    if (inside.length > 0) return inside;
  }
  return candidates;
}
