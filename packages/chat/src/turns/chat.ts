import type { Agent, ConversationOptions } from '@spanloom/agent';
import type { Attributes } from '@spanloom/sink';
import type { RunContext, RunOptions, Store } from '@spanloom/workflow';
import type { Chunk } from '../protocol/types.ts';
import type { WriterSettings } from '../storage/reply-writer.ts';

/** Who makes a request, as `authorize` returns it. */
export interface ChatIdentity {
  /** The owner of the chats that this request may use. A request without one is answered with 401. */
  readonly userId: string | undefined;
  /** The value of `ctx.context` in the run that the request starts or resumes. */
  readonly context?: RunContext | undefined;
  /** Added to every span of that run. */
  readonly attributes?: Attributes | undefined;
}

/** One chat, as one request of its owner accesses it. */
export interface Chat extends WriterSettings {
  readonly agent: Agent<unknown, unknown>;
  readonly session: ConversationOptions;
  readonly runOptions: RunOptions & { readonly store: Store };
  /** Receives work that continues after the response has been returned. */
  readonly waitUntil: (work: Promise<void>) => void;
}

/** The client's end of a reply. */
export interface ChunkSink {
  /** True when the client has disconnected. Writes are then discarded. */
  readonly isClosed: boolean;
  write(chunk: Chunk): void;
}

/** Writes a reply to a client, and returns the chunk that ends the stream. */
export type ReplySource = (sink: ChunkSink) => Promise<Chunk>;

/** How often a follower or a stop request reads the head of a running reply. */
export const POLL_INTERVAL_MS = 50;
