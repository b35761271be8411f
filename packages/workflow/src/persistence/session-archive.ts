// A session's archive holds the items that its turns no longer load. It is a linked list of chunks in an attached row.
// The session's own row names the newest chunk, so a chunk counts only if the turn that wrote it was committed.
import type { Codec } from '../journal/codec.ts';
import type { Row } from './backend.ts';
import { writeAttachedRow, type SessionStorage } from './session-storage.ts';
import { FORMAT } from './summary.ts';

interface Chunk {
  readonly previous: string | undefined;
  readonly items: readonly unknown[];
}

export class SessionArchive {
  readonly #storage: SessionStorage;
  readonly #codec: Codec;
  readonly #session: Pick<Row, 'id' | 'owner' | 'sessionId'>;
  readonly #rowId: string;

  constructor(storage: SessionStorage, codec: Codec, session: Pick<Row, 'id' | 'owner' | 'sessionId'>) {
    this.#storage = storage;
    this.#codec = codec;
    this.#session = session;
    this.#rowId = `${session.id}:archive`;
  }

  /** Returns the items of the chunks up to `newestKey`, oldest first, and the keys of all stored chunks. */
  async read(newestKey: string | undefined): Promise<{ items: unknown[]; keys: string[] }> {
    const stored = newestKey === undefined ? undefined : await this.#storage.read('session', this.#rowId);
    const chunks: Chunk[] = [];
    for (let text = stored?.records.get(newestKey!); text; text = stored!.records.get(chunks.at(-1)!.previous!)) {
      chunks.push(this.#codec.decode(text) as Chunk);
    }
    return { items: chunks.reverse().flatMap(({ items }) => items), keys: [...(stored?.records.keys() ?? [])] };
  }

  /** Returns the key of the new chunk. */
  async append(previous: string | undefined, items: readonly unknown[]): Promise<string> {
    const key = crypto.randomUUID();
    await this.#write([[key, this.#codec.encode({ previous, items }, "the session's archive")]]);
    return key;
  }

  async deleteChunks(keys: readonly string[]): Promise<void> {
    if (keys.length > 0) await this.#write(keys.map((key) => [key, undefined]));
  }

  #write(records: [string, string | undefined][]): Promise<void> {
    const summary = this.#codec.encode({ format: FORMAT, parentId: this.#session.id });
    return writeAttachedRow(this.#storage, { ...this.#session, id: this.#rowId, summary }, new Map(records));
  }
}
