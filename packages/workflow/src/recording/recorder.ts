import { errorMessage, errorType, isSpanloomError } from '@spanloom/sink';
import { isRunError, isSessionRejection, type SessionBusyError } from '../common/errors.ts';
import type { Answers } from '../common/options.ts';
import { toRunStatus } from '../common/result.ts';
import type { Budget } from '../common/usage.ts';
import { toSavableError } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { Attempt } from '../runtime/execution.ts';
import type { ExternalCall } from '../runtime/interceptor.ts';
import type { RunEnd, SessionRequest, SessionTurn } from '../runtime/persistence.ts';
import type { StoredRequest } from '../runtime/request-records.ts';
import type { CallOutcome, Entry, Location, RecordedStop } from './entries.ts';
import {
  createBorrowingDelta,
  createDelta,
  expandDeltas,
  type EntryFields,
  type Fields,
  type FieldsDelta,
} from './fields-delta.ts';
import { getLocation, LocatingInterceptor, runInsideCall } from './locating-interceptor.ts';
import { getPosition, numberVisit } from './position.ts';
import { captureEffectWrites, captureToolWrites, type RecordedWrites } from './recorded-writes.ts';
import { ENTRIES, RECORDING_NODE, REFERENCES, REFERENCES_NODE } from './stored-entries.ts';

/** A `session` entry has an empty path. */
const SESSION_SERIES = '';

const WRITE_CAPTURES = { tool: captureToolWrites, effect: captureEffectWrites, model: undefined };

export function describeStop({ outcome, outputs, error }: Pick<RunEnd, 'outcome' | 'outputs' | 'error'>): RecordedStop {
  const status = toRunStatus(outcome);
  if (status === 'failed') return { status, error: { type: errorType(error), message: errorMessage(error) } };
  return outputs ? { status, outputs } : { status };
}

/** Returns the outcome of a call that is still open at the end of its attempt. */
function describeInterruption({ scope, waitingFor, run }: Attempt): CallOutcome {
  if (isSpanloomError(scope.reason, 'timeout') && !isRunError(scope.reason))
    return { timeout: scope.reason, scopeDepth: scope.findAbortDepth() };
  if (!waitingFor || scope.aborted) return { isInterrupted: true };
  const requests = Array.from(waitingFor, (id) => run.requests.get(id)!);
  return { requests: requests.map(({ key, payload }) => ({ key, payload })) };
}

/** A call whose entry is not written yet. `failure` is set after it has failed. */
interface OpenCall {
  readonly write: (outcome: CallOutcome, order?: number) => void;
  failure?: { readonly error: unknown; readonly order: number; readonly writes: RecordedWrites | undefined };
}

interface RecorderSettings {
  readonly inSession: boolean;
  readonly budget?: Budget | undefined;
}

/** Adds an entry to a run's journal for all that the run takes from outside. Entries are saved with its checkpoints. */
export class Recorder extends LocatingInterceptor {
  readonly isReplaying = false;
  readonly #node: JournalNode;
  readonly #settings: RecorderSettings;
  /** By executor path: the last recorded input, on which the next delta builds. */
  readonly #lastInputs = new Map<string, EntryFields>();
  /** The state of the last session that this process has opened for the run. */
  #sessionState: EntryFields | undefined;
  readonly #sessionPositions = new Set<string>();
  readonly #openCalls = new Map<Attempt, Set<OpenCall>>();
  #entryCount: number;
  #nextOrder = 0;

  /** `entries` are those that `root` already has. */
  constructor(root: JournalNode, settings: RecorderSettings, entries: readonly Entry[] = []) {
    super();
    const inputs = expandDeltas(entries);
    this.#node = root.getChild(RECORDING_NODE);
    this.#settings = settings;
    this.#entryCount = entries.length;
    for (const [index, entry] of entries.entries()) {
      if ('order' in entry) this.#nextOrder = Math.max(this.#nextOrder, entry.order + 1);
      if ('path' in entry && inputs[index]) this.#lastInputs.set(entry.path.join(), { index, fields: inputs[index] });
      if (entry.type === 'session') this.#sessionPositions.add(entry.position);
    }
  }

  async intercept<T>(attempt: Attempt, call: ExternalCall, execute: () => Promise<T>): Promise<T> {
    const { kind: type, key, isTransparent } = call;
    const location = { ...getLocation(attempt), ...(isTransparent && { isIgnored: true as const }) };
    const input = call.getInput?.();
    const openCall: OpenCall = {
      write: (outcome, order = this.#nextOrder++) => {
        const usage = call.getUsage?.();
        this.#add({ type, key, ...location, order, outcome, ...(usage?.length && { usage }) }, input);
      },
    };
    const openCalls = this.#openCalls.getOrInsertComputed(attempt, () => new Set()).add(openCall);
    try {
      const value = await (isTransparent ? execute() : runInsideCall(attempt, execute));
      if (attempt.waitingFor) return value;
      const writes = isTransparent ? undefined : WRITE_CAPTURES[type]?.(attempt);
      openCalls.delete(openCall);
      openCall.write(writes ? { value, writes } : { value });
      return value;
    } catch (error) {
      // Like the journal, it keeps a failure only once the handler has acted on it.
      if (attempt.waitingFor || attempt.scope.aborted) throw error;
      const writes = type === 'effect' ? captureEffectWrites(attempt) : undefined;
      openCall.failure = { error, order: this.#nextOrder++, writes };
      throw error;
    }
  }

  onStart(value: unknown): void {
    const { inSession, budget } = this.#settings;
    this.#add({ type: 'start', value, inSession, ...(budget && { budget }) });
  }

  onResume(answers: Answers): void {
    const { budget } = this.#settings;
    this.#add({ type: 'resume', answers, ...(budget && { budget }) });
  }

  onStop(end: RunEnd): void {
    this.#add({ type: 'stop', ...describeStop(end) });
  }

  onAttemptStart({ execution }: Attempt): void {
    numberVisit(execution);
  }

  override onContinue(attempt: Attempt): void {
    const openCalls = this.#openCalls.get(attempt);
    for (const call of openCalls ?? []) {
      if (!call.failure) continue;
      openCalls!.delete(call);
      const { error, order, writes } = call.failure;
      call.write({ error: toSavableError(error, this.#node.buffer!.codec), ...(writes && { writes }) }, order);
    }
  }

  onChildEnd(caller: Attempt, key: string, hasFailed: boolean): Promise<void> {
    if (!caller.scope.aborted)
      this.#add({ type: 'child', key, ...getLocation(caller), order: this.#nextOrder++, hasFailed });
    // Its caller sees it one microtask later, as it does the end of a call.
    return Promise.resolve();
  }

  onAttemptEnd(attempt: Attempt): void {
    if (!attempt.execution.scope.aborted) this.onContinue(attempt);
    for (const call of this.#openCalls.get(attempt) ?? []) call.write(describeInterruption(attempt));
    this.#openCalls.delete(attempt);
  }

  observeRequest(attempt: Attempt): (request: StoredRequest) => void {
    const location = getLocation(attempt);
    return ({ id, key, payload }) => this.#add({ type: 'request', ...location, id, key, payload });
  }

  onExpiry(id: string): void {
    this.#add({ type: 'expiry', id });
  }

  async openSession({ runId, journal }: SessionRequest, open: () => Promise<SessionTurn>): Promise<SessionTurn> {
    const position = getPosition(journal);
    const turn = await open().catch((error: unknown) => {
      // A conflict with another turn of this run recurs in a replay by itself.
      if (isSessionRejection(error) && (error as SessionBusyError).runId !== runId)
        this.#add({ type: 'rejection', position, error });
      throw error;
    });
    // A resumed turn opens its session again.
    if (this.#sessionPositions.has(position)) return turn;
    this.#sessionPositions.add(position);
    this.#addSession(position, turn);
    return turn;
  }

  /** The items that the session has pinned are stored as a reference. */
  #addSession(position: string, { state, pin }: SessionTurn): void {
    const sessionState = { index: this.#entryCount, fields: Object.fromEntries(state) };
    const delta = createDelta(sessionState.fields, this.#lastInputs.get(SESSION_SERIES));
    const pinnedItems = pin && (delta.fields[pin.key] as unknown[] | undefined);
    const input = pinnedItems ? { ...delta, fields: { ...delta.fields, [pin.key]: [] } } : delta;
    this.#add({ type: 'session', position, path: [], input });
    if (pinnedItems) {
      const reference = { ...pin, start: pin.length - pinnedItems.length };
      this.#node.getChild(REFERENCES_NODE).put(REFERENCES(sessionState.index), reference);
    }
    this.#lastInputs.set(SESSION_SERIES, sessionState);
    this.#sessionState = sessionState;
  }

  #add(entry: Entry, fields?: Fields): void {
    const index = this.#entryCount;
    const series = fields && (entry as Location).path.join();
    const stored = fields ? { ...entry, input: this.#createInput(entry, fields, series!) } : entry;
    this.#node.put(ENTRIES(index), stored as Entry, 'key' in entry ? `the result of "${entry.key}"` : 'the recording');
    this.#entryCount++;
    if (fields) this.#lastInputs.set(series!, { index, fields });
  }

  #createInput({ type }: Entry, fields: Fields, series: string): FieldsDelta {
    const base = this.#lastInputs.get(series);
    const source = type === 'model' && !base ? this.#sessionState : undefined;
    return source ? createBorrowingDelta(fields, source) : createDelta(fields, base);
  }
}
