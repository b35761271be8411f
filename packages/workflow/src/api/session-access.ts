import { checkOptions, is, isDeepEqual } from '@spanloom/sink/util';
import { ID_RULE } from '../common/options.ts';
import { loadCodec } from '../journal/codec.ts';
import { SessionAttachments } from '../persistence/session-attachments.ts';
import type { Store } from '../persistence/store.ts';
import { StoredSession } from '../persistence/stored-session.ts';
import { RUN_RULES } from './run-options.ts';
import type { Runnable } from './runnable.ts';

type SessionState = Map<string, unknown>;

export interface SessionLocation {
  readonly store: Store;
  readonly sessionId: string;
  readonly userId?: string | undefined;
}

/** A runnable's state in a stored session, with the whole archive under its strategy's `archiveKey`. */
export interface SessionAccess {
  /** Resolves with the state after the last turn that has ended. It is empty for an unknown session. */
  read(): Promise<SessionState>;
  /** Replaces the state. Rejects with `conflict` during a running or paused turn. An unknown session is not created. */
  update(change: (state: SessionState) => SessionState): Promise<void>;
  /** An extension's own data, which is deleted with the session. */
  readonly attachments: SessionAttachments;
}

/** Accesses a session outside a run. Both methods reject with `session_forbidden` if it belongs to another user. */
export function getStoredSession(
  runnable: Pick<Runnable<never, unknown>, '~runnable'>,
  location: SessionLocation,
): SessionAccess {
  const { executor: definition, session: strategy = {} } = runnable['~runnable'];
  const rules = { store: is.required(RUN_RULES.store), sessionId: is.required(ID_RULE), userId: is.any };
  checkOptions(definition.id, location, rules);
  const { store, sessionId, userId } = location;
  const { archiveKey } = strategy;
  const client = store['~client'];
  const address = { sessionId, userId, definition, strategy };

  async function load() {
    const session = await StoredSession.load(client.sessions, await loadCodec(store.codecs), address);
    const busyError = await session.resolveLastTurn();
    const archive = await session.archive.read(session.archiveHead);
    const state = new Map(session.state);
    if (archiveKey && session.lastTurn)
      state.set(archiveKey, archive.items.concat((state.get(archiveKey) as unknown[] | undefined) ?? []));
    return { session, busyError, archive, state };
  }

  return {
    attachments: new SessionAttachments(client, address),
    read: async () => (await load()).state,
    async update(change) {
      const { session, busyError, archive, state } = await load();
      if (busyError) throw busyError;
      if (!session.lastTurn) return;
      const nextState = new Map(change(state));
      const isArchiveKept = !archiveKey || isDeepEqual(nextState.get(archiveKey), archive.items);
      if (isArchiveKept) nextState.delete(archiveKey!);
      else session.archiveHead = undefined;
      session.setState(nextState, true);
      // As a turn of no run, so that a run whose turn had failed can no longer be resumed on top of it.
      await session.write('idle', { runId: '', place: '[]' });
      if (!isArchiveKept) await session.archive.deleteChunks(archive.keys);
    },
  };
}
