// The rows of one session id: one for each workflow or agent that took a turn, and auxiliary ones.
import { SpanloomError } from '@spanloom/sink';
import type { Codec } from '../journal/codec.ts';
import type { RecordChanges } from '../journal/write-buffer.ts';
import type { Row, StoreBackend } from './backend.ts';
import type { RunInfo } from './run-info.ts';
import { FORMAT, readSummary } from './summary.ts';

/** Where sessions are stored, and how to inspect the run that holds one. */
export interface SessionStorage extends Pick<StoreBackend, 'read' | 'write' | 'find' | 'remove'> {
  findRun(runId: string): Promise<Pick<RunInfo, 'status' | 'requests'> | undefined>;
}

/** The statuses of a row that holds a runnable's state. */
export const STATE_STATUSES: readonly string[] = ['idle', 'held'];

/** The statuses of auxiliary rows. They are deleted with the rows that hold state, and are not counted as sessions. */
export const AUXILIARY_STATUSES: readonly string[] = ['owner', 'attached'];

/** The status of a row with items that the session has dropped, and recordings still need. It is not a session either. */
export const PINNED_STATUS = 'pinned';

export interface SessionRowSummary {
  readonly format: number;
  /** The session's owner. It is absent if any user may take a turn. */
  readonly userId?: string | undefined;
  /** In an attached row: the id of the row with which it is deleted. */
  readonly parentId?: string;
}

/** The user who takes a turn, or reads a session. */
export interface SessionCaller {
  readonly sessionId: string;
  readonly userId: string | undefined;
  readonly sharedSession?: boolean | undefined;
}

/** Returns the next version of a session's row. */
export function createSessionRow(
  fields: Pick<Row, 'id' | 'owner' | 'sessionId' | 'status' | 'summary'>,
  previous?: Row,
): Row {
  const now = Date.now();
  const createdAt = previous?.createdAt ?? now;
  return { ...fields, kind: 'session', revision: crypto.randomUUID(), createdAt, updatedAt: now, wakeAt: undefined };
}

/** Writes the records of an attached row, whatever its revision. It is created if it does not exist. */
export async function writeAttachedRow(
  storage: Pick<StoreBackend, 'write'>,
  fields: Pick<Row, 'id' | 'owner' | 'sessionId' | 'summary'>,
  records: RecordChanges,
): Promise<void> {
  const write = { row: createSessionRow({ ...fields, status: 'attached' }), clear: false, records };
  // Another process may create the row between the two writes.
  while (!(await storage.write({ ...write, expected: '', orStatus: 'attached' }))) {
    if (await storage.write({ ...write, expected: undefined })) return;
  }
}

/** Returns the summary that has the owner of a session id, or `undefined` if it has had no turn. */
export async function findOwnership(
  storage: SessionStorage,
  codec: Codec,
  sessionId: string,
): Promise<SessionRowSummary | undefined> {
  const [row] = await storage.find(
    { kind: 'session', sessionId, statuses: ['owner', ...STATE_STATUSES] },
    { limit: 1 },
  );
  return row && readSummary<SessionRowSummary>(codec, row);
}

/** Makes the caller the owner of a new session id. The row makes that atomic between different runnables. */
export async function claimOwnership(
  storage: SessionStorage,
  codec: Codec,
  { sessionId, userId, sharedSession }: SessionCaller,
): Promise<SessionRowSummary> {
  const claim = { format: FORMAT, userId: sharedSession ? undefined : toOwnerId(userId) };
  const id = JSON.stringify(['owner', sessionId]);
  const row = createSessionRow({ id, owner: '', sessionId, status: 'owner', summary: codec.encode(claim) });
  for (;;) {
    const existing = await findOwnership(storage, codec, sessionId);
    if (existing) return existing;
    if (await storage.write({ row, expected: undefined, clear: false, records: new Map() })) return claim;
  }
}

/** Throws `session_forbidden` unless the session has no owner, or the caller is its owner. */
export function checkOwnership(ownership: SessionRowSummary | undefined, { userId }: SessionCaller): void {
  if (ownership?.userId === undefined || ownership.userId === toOwnerId(userId)) return;
  const message = `This session belongs to another user. Pass the "userId" of its first turn, or start a session for several users with "sharedSession: true".`;
  throw new SpanloomError('session_forbidden', message);
}

/** JavaScript callers also pass numbers, and `null`. */
function toOwnerId(userId: string | undefined): string | undefined {
  return userId?.toString();
}
