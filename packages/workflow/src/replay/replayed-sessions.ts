import { SessionBusyError } from '../common/errors.ts';
import { getSessionRowId } from '../persistence/stored-session.ts';
import { TurnLocks } from '../persistence/turn-locks.ts';
import { getPosition } from '../recording/position.ts';
import type { SessionRequest, SessionTurn } from '../runtime/persistence.ts';
import type { RecordedRun } from './recorded-run.ts';

/** Gives each turn its recorded state or rejection. As in a store, a paused turn keeps the others from starting. */
export class ReplayedSessions {
  readonly #recorded: RecordedRun;
  readonly #locks = new TurnLocks();
  /** By the id of a session's row: the position of the turn that has opened it, and has not ended. */
  readonly #holders = new Map<string, string>();

  constructor(recorded: RecordedRun) {
    this.#recorded = recorded;
  }

  openTurn(request: SessionRequest): Promise<SessionTurn> {
    const { sessions, sessionRejections } = this.#recorded;
    const [rowId, position] = [getSessionRowId(request), getPosition(request.journal)];
    return this.#locks.openTurn(rowId, request.scope, () => {
      if ((this.#holders.get(rowId) ?? position) !== position)
        throw new SessionBusyError(`This session of "${request.definition.id}" is paused.`, request.runId);
      const rejections = sessionRejections.get(position);
      if (rejections?.length) throw rejections.shift();
      this.#holders.set(rowId, position);
      const state = new Map(Object.entries(sessions.get(position) ?? {}));
      return { state, commit: async () => void this.#holders.delete(rowId) };
    });
  }
}
