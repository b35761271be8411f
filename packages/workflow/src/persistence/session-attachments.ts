// Attachments hold an extension's own data about a session. Each is an attached row, so it is deleted with the session.
import { loadCodec } from '../journal/codec.ts';
import type { RecordChanges } from '../journal/write-buffer.ts';
import { findRow, type Row } from './backend.ts';
import { checkOwnership, createSessionRow, findOwnership } from './session-storage.ts';
import type { SessionRowSummary } from './session-storage.ts';
import type { StoreClient } from './store-client.ts';
import { getSessionRowId, type SessionAddress } from './stored-session.ts';
import { FORMAT, readSummary } from './summary.ts';

/** The part of an attachment that can be loaded without its records. */
export interface AttachmentHeader<Value> {
  /** Changes with every write. */
  readonly revision: string;
  readonly value: Value;
}

export interface AttachmentWrite<Value> {
  readonly value: Value;
  /** Records to set, as well-formed text without NUL, such as JSON. `undefined` deletes a record. */
  readonly records?: RecordChanges | undefined;
}

/** A small JSON value, and any number of text records. Reads reject with `session_forbidden` if another user wrote it. */
export interface Attachment<Value> {
  /** Loads no record, so it is cheap to poll. */
  find(): Promise<AttachmentHeader<Value> | undefined>;
  read(): Promise<(AttachmentHeader<Value> & { readonly records: ReadonlyMap<string, string> }) | undefined>;
  /**
   * Writes atomically if the revision is `expected`, where `undefined` means that the attachment must not exist.
   * Returns the new revision, or `undefined` if nothing was written.
   */
  compareAndSet(expected: string | undefined, write: AttachmentWrite<Value>): Promise<string | undefined>;
}

interface AttachmentSummary extends SessionRowSummary {
  readonly json: string;
}

/** The attachments that one runnable has in one session. */
export class SessionAttachments {
  readonly #client: StoreClient;
  readonly #address: SessionAddress;

  constructor(client: StoreClient, address: SessionAddress) {
    this.#client = client;
    this.#address = address;
  }

  /** True if any runnable has taken a turn under this session id, for any user. */
  async isSessionUsed(): Promise<boolean> {
    const { sessions, codecs } = this.#client;
    return (await findOwnership(sessions, await loadCodec(codecs), this.#address.sessionId)) !== undefined;
  }

  /** Returns the store's time in epoch milliseconds, on which all processes agree. */
  async getTime(): Promise<number> {
    const { clock } = this.#client;
    return clock.estimate() ?? (await clock.read());
  }

  /** Returns a handle, without accessing the store. `name` is any string, and should start with the extension's name. */
  get<Value>(name: string): Attachment<Value> {
    const { backend, codecs } = this.#client;
    const address = this.#address;
    const { sessionId, userId, definition } = address;
    const parentId = getSessionRowId(address);
    const id = `${parentId}:attachment:${name}`;

    async function toHeader(row: Row): Promise<AttachmentHeader<Value>> {
      const summary = readSummary<AttachmentSummary>(await loadCodec(codecs), row);
      checkOwnership(summary, address);
      return { revision: row.revision, value: JSON.parse(summary.json) as Value };
    }

    return {
      async find() {
        const row = await findRow(backend, 'session', id);
        return row && (await toHeader(row));
      },
      async read() {
        const stored = await backend.read('session', id);
        return stored && { ...(await toHeader(stored.row)), records: stored.records };
      },
      async compareAndSet(expected, { value, records = new Map() }) {
        const fields: AttachmentSummary = { format: FORMAT, userId, parentId, json: JSON.stringify(value) };
        const summary = (await loadCodec(codecs)).encode(fields);
        const row = createSessionRow({ id, owner: definition.id, sessionId, status: 'attached', summary });
        return (await backend.write({ row, expected, clear: false, records })) ? row.revision : undefined;
      },
    };
  }
}
