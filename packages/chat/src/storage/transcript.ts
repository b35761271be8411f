// What the page shows of one chat, stored as one attachment of its session so that each change is atomic.
// Records: `question:RUN_ID` and `reply:RUN_ID` for each turn, and `chunks:OFFSET` for each batch of a running reply.
import { SpanloomError } from '@spanloom/sink';
import type { SessionAttachments } from '@spanloom/workflow/engine';
import type { UIMessage } from 'ai';
import type { Chunk, ClientRequest } from '../protocol/types.ts';

const FORMAT = 1;

/** Records to set. `undefined` deletes a record. */
export type RecordChanges = Map<string, string | undefined>;

/** The assistant's side of a turn. */
export interface Reply {
  readonly status: 'running' | 'paused' | 'completed' | 'stopped' | 'failed';
  /** The whole message. It only grows, so an offset in it identifies a follower's position. */
  readonly chunks: readonly Chunk[];
  /** Ends a stream of the reply, unless it is running. */
  readonly finalChunk?: Chunk | undefined;
  /** All that the page was asked for, answered or not. */
  readonly requests: readonly ClientRequest[];
  /** The agent's history had the turn when it ended. */
  readonly isInHistory?: boolean | undefined;
}

export interface Turn {
  readonly runId: string;
  /** Orders the stored turns. */
  readonly index: number;
  readonly question: UIMessage;
  readonly reply: Reply;
}

/** Describes the last turn. It is small, and is loaded without the records, so it is what other processes poll. */
export interface Head {
  readonly runId: string;
  /** Present while a process writes the reply. `expiresAt` is by the store's clock. */
  readonly lease?: { readonly id: string; readonly expiresAt: number } | undefined;
  readonly isStopRequested?: boolean | undefined;
  readonly chunkCount: number;
  /** The newest chunks, which usually spare a follower the records. */
  readonly tail: readonly Chunk[];
}

export interface HeadVersion {
  readonly revision: string;
  readonly head: Head;
}

export interface Snapshot extends HeadVersion {
  readonly turns: readonly Turn[];
  /** The keys of the batches that the last turn's `chunks` include. */
  readonly batchKeys: readonly string[];
}

type StoredHead = Head & { readonly format: number };

export const getQuestionKey = (runId: string): string => `question:${runId}`;
export const getReplyKey = (runId: string): string => `reply:${runId}`;
export const getBatchKey = (offset: number): string => `chunks:${offset}`;

/** Reads reject with `session_forbidden` if the session is another user's, or is not a chat. */
export class Transcript {
  readonly #attachments: SessionAttachments;
  readonly #attachment;

  constructor(attachments: SessionAttachments) {
    this.#attachments = attachments;
    this.#attachment = attachments.get<StoredHead>('chat');
  }

  /** Returns the store's time in epoch milliseconds. */
  getTime(): Promise<number> {
    return this.#attachments.getTime();
  }

  async isLeased({ lease }: Head): Promise<boolean> {
    return lease !== undefined && lease.expiresAt > (await this.getTime());
  }

  async findHead(): Promise<HeadVersion | undefined> {
    const stored = await this.#loadIfChat(() => this.#attachment.find());
    return stored && { revision: stored.revision, head: stored.value };
  }

  async read(): Promise<Snapshot | undefined> {
    const stored = await this.#loadIfChat(() => this.#attachment.read());
    return stored && { revision: stored.revision, head: stored.value, ...parseRecords(stored.records) };
  }

  /** Returns the new revision, or `undefined` if the revision was not `expected` and nothing was written. */
  write(expected: string | undefined, head: Head, records?: RecordChanges): Promise<string | undefined> {
    return this.#attachment.compareAndSet(expected, { value: { ...head, format: FORMAT }, records });
  }

  async #loadIfChat<T extends { value: StoredHead }>(load: () => Promise<T | undefined>): Promise<T | undefined> {
    let stored = await load();
    if (!stored && (await this.#attachments.isSessionUsed())) {
      // A concurrent request may have created the chat since the first load.
      stored = await load();
      if (!stored) throw new SpanloomError('session_forbidden', 'This session is not a chat. Use another chat id.');
    }
    if (!stored || stored.value.format <= FORMAT) return stored;
    const message = `This chat has format ${stored.value.format}, but this release supports up to ${FORMAT}. Upgrade @spanloom/chat.`;
    throw new SpanloomError('unsupported_format', message);
  }
}

function parseRecords(records: ReadonlyMap<string, string>): Pick<Snapshot, 'turns' | 'batchKeys'> {
  const turns = [...records]
    .filter(([key]) => key.startsWith(getQuestionKey('')))
    .map(([, json]) => JSON.parse(json) as Omit<Turn, 'reply'>)
    .map((turn) => ({ ...turn, reply: JSON.parse(records.get(getReplyKey(turn.runId))!) as Reply }))
    .sort((a, b) => a.index - b.index);
  const chunks = turns.at(-1)!.reply.chunks as Chunk[];
  const batchKeys: string[] = [];
  for (let key; records.has((key = getBatchKey(chunks.length)));) {
    batchKeys.push(key);
    for (const chunk of JSON.parse(records.get(key)!) as Chunk[]) chunks.push(chunk);
  }
  return { turns, batchKeys };
}

/** Returns the changes that store `turn`. */
export function toTurnRecords({ reply, ...turn }: Turn): RecordChanges {
  return toReplyRecords(turn.runId, reply).set(getQuestionKey(turn.runId), JSON.stringify(turn));
}

/** Returns the changes that store `reply`, in place of the batches with `batchKeys`. */
export function toReplyRecords(runId: string, reply: Reply, batchKeys: Iterable<string> = []): RecordChanges {
  const records: RecordChanges = new Map(Array.from(batchKeys, (key) => [key, undefined]));
  return records.set(getReplyKey(runId), JSON.stringify(reply));
}
