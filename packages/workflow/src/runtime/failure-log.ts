import { toSavableError } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { RecordKey } from '../journal/record-key.ts';
import type { RecordedFailure } from './operation-records.ts';

const MAX_CAUSE_DEPTH = 16;

interface LiveFailure {
  readonly key: RecordKey<RecordedFailure>;
  readonly record: RecordedFailure;
  /** Encoded when it happened, before the handler could change the error. */
  readonly text: string | undefined;
  /** The handler started an operation in reaction to it. */
  isHandled?: boolean;
}

/** The operations that have failed in one attempt. A failure is recorded only if the handler continues after it. */
export class FailureLog {
  readonly #journal: JournalNode;
  readonly #failures: LiveFailure[] = [];
  #recordedCount = 0;
  /** The number of failures before the last operation that the handler started for an unknown reason. */
  #handledCount = 0;

  constructor(journal: JournalNode) {
    this.#journal = journal;
  }

  add(key: RecordKey<RecordedFailure>, record: RecordedFailure): void {
    const codec = this.#journal.buffer?.codec;
    const text = codec?.encode({ ...record, error: toSavableError(record.error, codec) });
    this.#failures.push({ key, record, text });
  }

  /**
   * Records the failures so far, and returns `false` if there was no new one. `currentOrder` is that of the operation
   * to which the handler is reacting, if that is known.
   */
  recordAll(currentOrder: number | undefined): boolean {
    if (currentOrder === undefined) this.#handledCount = this.#failures.length;
    const last = this.#failures.at(-1);
    if (last && last.record.order === currentOrder) last.isHandled = true;
    const unrecorded = this.#failures.slice(this.#recordedCount);
    this.#recordedCount = this.#failures.length;
    for (const { key, record, text } of unrecorded) {
      if (text === undefined) this.#journal.put(key, record);
      else this.#journal.putEncoded(key, record, text);
    }
    return unrecorded.length > 0;
  }

  /**
   * Deletes the records of the failures that ended the attempt with `thrown`, so that they are executed again. That
   * includes the later ones to which the handler did not react, such as the other rejections of a `Promise.all`.
   */
  deleteCausesOf(thrown: unknown): void {
    let isAfterCause = false;
    for (const [index, { key, record, isHandled }] of this.#failures.entries()) {
      const isCause = isCausedBy(thrown, record.error);
      if (isCause || (isAfterCause && !isHandled && index >= this.#handledCount)) this.#journal.delete(key);
      isAfterCause ||= isCause;
    }
  }
}

function isCausedBy(error: unknown, cause: unknown, depth = 0): boolean {
  if (Object.is(error, cause)) return true;
  if (typeof error !== 'object' || error === null || depth === MAX_CAUSE_DEPTH) return false;
  const inner: unknown[] = error instanceof AggregateError ? [...error.errors] : [];
  if ('cause' in error) inner.push(error.cause);
  return inner.some((each) => isCausedBy(each, cause, depth + 1));
}
