import { SessionBusyError } from '../common/errors.ts';
import { startsWith } from '../common/plain-data.ts';
import type { GraphNodeDefinition } from '../graph/graph.ts';
import type { Codec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import type { ItemsPin, SessionStrategy } from '../runtime/persistence.ts';
import { deleteStateKey, loadState, StateWriter } from '../state/state-records.ts';
import { loadAbandonedTurn, TURN_RECORDS } from './abandoned-turn.ts';
import type { Row } from './backend.ts';
import { copyPinnedItems } from './pinned-items.ts';
import { SessionArchive } from './session-archive.ts';
import { checkOwnership, claimOwnership, createSessionRow, findOwnership } from './session-storage.ts';
import type { SessionCaller, SessionRowSummary, SessionStorage } from './session-storage.ts';
import { FORMAT, readSummary, type SessionSummary, type TurnId } from './summary.ts';

/** Selects the state that one runnable has in one session. */
export interface SessionAddress extends SessionCaller {
  readonly definition: GraphNodeDefinition;
  readonly strategy: SessionStrategy;
}

/** The type separates the state of runnables of different kinds that share an id. */
export function getSessionRowId({ definition, sessionId }: SessionAddress): string {
  return JSON.stringify([definition.type, definition.id, sessionId]);
}

/** In a session's journal: marks a turn that lost the session. Any other turn that reached its end was committed. */
const getLostTurnKey = ({ runId, place }: TurnId): RecordKey<boolean> =>
  defineRecordKey(`lost:${JSON.stringify([runId, place])}`);

/** The stored state of one runnable in one session. Changes stay in memory until `write`. */
export class StoredSession {
  readonly state: Map<string, unknown>;
  /** Absent if there has been no turn. */
  readonly lastTurn: SessionSummary | undefined;
  readonly archive: SessionArchive;
  /** The key of the archive's newest chunk. */
  archiveHead: string | undefined;
  readonly #storage: SessionStorage;
  readonly #codec: Codec;
  readonly #address: SessionAddress;
  readonly #identity: Pick<Row, 'id' | 'owner' | 'sessionId'>;
  readonly #journal: JournalNode;
  readonly #stateWriter: StateWriter;
  #ownership: SessionRowSummary | undefined;
  #row: Row | undefined;
  #pin: ItemsPin | undefined;
  /** The pin of items that `setState` has replaced, until `write` copies them. */
  #replacedPin: ItemsPin | undefined;

  /** Rejects with `session_forbidden` if the session belongs to another user. */
  static async load(storage: SessionStorage, codec: Codec, address: SessionAddress): Promise<StoredSession> {
    const stored = await storage.read('session', getSessionRowId(address));
    const session = new StoredSession(storage, codec, address, stored);
    session.#ownership = session.lastTurn ?? (await findOwnership(storage, codec, address.sessionId));
    checkOwnership(session.#ownership, address);
    return session;
  }

  private constructor(
    storage: SessionStorage,
    codec: Codec,
    address: SessionAddress,
    stored: Awaited<ReturnType<SessionStorage['read']>>,
  ) {
    const { definition, sessionId } = address;
    this.#storage = storage;
    this.#codec = codec;
    this.#address = address;
    this.#identity = { id: getSessionRowId(address), owner: definition.id, sessionId };
    this.#row = stored?.row;
    this.lastTurn = stored && readSummary<SessionSummary>(codec, stored.row);
    this.#journal = JournalNode.restore(new WriteBuffer(codec), stored?.records);
    this.state = loadState(this.#journal);
    this.#stateWriter = new StateWriter(this.#journal, 'state', definition.graph!.appendOnlyKey, this.state);
    this.archive = new SessionArchive(storage, codec, this.#identity);
    this.archiveHead = this.lastTurn?.archiveHead;
    this.#pin = this.lastTurn?.pin;
  }

  /** The value of the graph's append-only key. */
  get items(): readonly unknown[] {
    return (this.state.get(this.#address.definition.graph!.appendOnlyKey!) as unknown[] | undefined) ?? [];
  }

  /** From the next `write` on, a recording can refer to the current `items`. */
  pinItems(): ItemsPin | undefined {
    const { length } = this.items;
    if (length === 0) return undefined;
    const key = this.#address.definition.graph!.appendOnlyKey!;
    const generation = this.#pin?.generation ?? crypto.randomUUID();
    return (this.#pin = { rowId: this.#identity.id, key, generation, length });
  }

  hasLostTurn(turn: TurnId): boolean {
    return this.#journal.get(getLostTurnKey(turn)) === true;
  }

  /** Returns the error for a new turn of `runId` if the last turn is in progress. Otherwise recovers an abandoned one. */
  async resolveLastTurn(runId?: string): Promise<SessionBusyError | undefined> {
    const { lastTurn } = this;
    if (!lastTurn || this.#row!.status === 'idle') return undefined;
    const holder = await this.#storage.findRun(lastTurn.runId);
    const subject = `This session of "${this.#identity.owner}"`;
    if (holder && (holder.status === 'paused' || lastTurn.runId === runId)) {
      const message = `${subject} is paused in run ${lastTurn.runId}. Answer that run's requests, or cancel it, first.`;
      return new SessionBusyError(message, lastTurn.runId, holder.requests);
    }
    if (holder?.status === 'running') {
      const message = `${subject} is busy with run ${lastTurn.runId}. Send the message again when that run has ended.`;
      return new SessionBusyError(message, lastTurn.runId);
    }
    await this.#recoverTurn(lastTurn);
    return undefined;
  }

  /** Sets the keys of `changes`, or replaces the whole state. */
  setState(changes: ReadonlyMap<string, unknown>, isComplete = false): void {
    const pinnedItems = this.items.slice(0, this.#pin?.length ?? 0);
    for (const key of isComplete ? this.state.keys() : []) {
      if (!changes.has(key) && this.state.delete(key)) deleteStateKey(this.#journal, 'state', key);
    }
    for (const [key, value] of changes) this.state.set(key, value);
    this.#stateWriter.save(
      changes,
      changes.keys().filter((key) => key !== this.#address.strategy.archiveKey),
    );
    if (startsWith(this.items, pinnedItems)) return;
    this.#replacedPin = this.#pin;
    this.#pin = undefined;
  }

  /** Stores the changes, and moves the items of the archive key to the archive. Rejects if the session was taken. */
  async write(status: 'held' | 'idle', turn: TurnId): Promise<void> {
    const { archiveKey = '' } = this.#address.strategy;
    this.#ownership ??= await claimOwnership(this.#storage, this.#codec, this.#address);
    checkOwnership(this.#ownership, this.#address);
    const archived = this.state.get(archiveKey) as readonly unknown[] | undefined;
    if (archived?.length) this.archiveHead = await this.archive.append(this.archiveHead, archived);
    this.state.delete(archiveKey);
    if (this.#replacedPin) await copyPinnedItems(this.#storage, this.#codec, this.#identity, this.#replacedPin);
    this.#replacedPin = undefined;

    const summary: SessionSummary = {
      format: FORMAT,
      ...turn,
      userId: this.#ownership.userId,
      archiveHead: this.archiveHead,
      ...(this.#pin && { pin: this.#pin }),
    };
    const row = createSessionRow({ ...this.#identity, status, summary: this.#codec.encode(summary) }, this.#row);
    const records = this.#journal.buffer!.takeChanges();
    if (!(await this.#storage.write({ row, expected: this.#row?.revision, clear: false, records }))) {
      throw new SessionBusyError(
        `Another run has taken this session of "${row.owner}". Send the message again when that run has ended.`,
      );
    }
    this.#row = row;
  }

  async #recoverTurn(turn: SessionSummary): Promise<void> {
    const { strategy, definition } = this.#address;
    const savedRecords = this.#journal.get(TURN_RECORDS);
    this.#journal.delete(TURN_RECORDS);
    this.#journal.put(getLostTurnKey(turn), true);
    if (!strategy.recoverTurn) return;
    const records = savedRecords ?? (await this.#storage.read('run', turn.runId))?.records;
    const abandoned = loadAbandonedTurn(this.#codec, records, turn, definition.graph!.appendOnlyKey!, this.items);
    const changes = strategy.recoverTurn(abandoned, this.state);
    if (changes) this.setState(changes);
  }
}
