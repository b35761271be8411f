import { SessionBusyError } from '../common/errors.ts';
import { defineRecordKey } from '../journal/record-key.ts';
import type { SessionRequest, SessionTurn } from '../runtime/persistence.ts';
import { SESSION_PREFIX } from '../state/session-prefix.ts';
import { GraphRecords, loadTasks } from './graph-records.ts';
import type { SessionStorage } from './session-storage.ts';
import { getSessionRowId, StoredSession } from './stored-session.ts';
import { TurnLocks } from './turn-locks.ts';

/** In a run's journal: this graph has acquired its session before. */
const HAS_JOINED = defineRecordKey<boolean>('session');

/** Gives one run exclusive turns of stored sessions. */
export class SessionManager {
  readonly #storage: SessionStorage;
  readonly #isRecorded: boolean;
  readonly #flushRun: () => Promise<void>;
  readonly #locks = new TurnLocks();

  constructor(storage: SessionStorage, isRecorded: boolean, flushRun: () => Promise<void>) {
    this.#storage = storage;
    this.#isRecorded = isRecorded;
    this.#flushRun = flushRun;
  }

  openTurn(request: SessionRequest): Promise<SessionTurn> {
    return this.#locks.openTurn(getSessionRowId(request), request.scope, () => this.#acquire(request));
  }

  async #acquire(request: SessionRequest): Promise<Omit<SessionTurn, 'close'>> {
    const { definition, journal } = request;
    const turn = { runId: request.runId, place: JSON.stringify(journal.path) };
    const session = await StoredSession.load(this.#storage, journal.buffer!.codec, request);
    const { lastTurn } = session;

    if (lastTurn?.runId !== turn.runId || lastTurn.place !== turn.place) {
      if (journal.get(HAS_JOINED)) {
        const hasFinished = journal.get(GraphRecords.header) && loadTasks(journal).length === 0;
        if (hasFinished && !session.hasLostTurn(turn)) return { state: session.state, async commit() {} };
        throw new SessionBusyError(
          `The session of "${definition.id}" has had a later turn since this run stopped. Send its message again.`,
        );
      }
      const busyError = await session.resolveLastTurn(turn.runId);
      if (busyError) throw busyError;
    } else if (lastTurn.isFinished && journal.get(HAS_JOINED)) {
      return { state: session.state, async commit() {} };
    }

    const pin = this.#isRecorded ? session.pinItems() : undefined;
    await session.write('held', turn);
    journal.put(HAS_JOINED, true);
    if (session.items.length > 0) journal.setLocal(SESSION_PREFIX, session.items);
    return {
      state: new Map(session.state),
      pin,
      commit: async (nextState, isFinished) => {
        // The run's checkpoint is written first, so that a resume after a crash here does not repeat the turn.
        await this.#flushRun();
        if (nextState) session.setState(nextState);
        await session.write('idle', { ...turn, isFinished });
      },
    };
  }
}
