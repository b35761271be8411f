import type { UIMessage, UIMessageChunk } from 'ai';

/** The metadata of an assistant message. With telemetry, `traceId` and `spanId` are the target for `telemetry.score`. */
export interface ChatMetadata {
  readonly runId?: string | undefined;
  readonly traceId?: string | undefined;
  readonly spanId?: string | undefined;
  /** A stop request, or a new message, ended the reply before it was complete. */
  readonly isStopped?: true;
  /** If the reply failed: the error's code, followed by `: ` and its message if that is `safeToShow`. */
  readonly error?: string;
}

/** What a sub-agent is doing. It is the data of one `data-subagent` part, which is updated in place. */
export interface SubAgentProgress {
  /** The tool call that runs the sub-agent. */
  readonly toolCallId: string;
  /** The text of its current model call. */
  readonly text: string;
  /** The names of the tools that it has called, in order. */
  readonly tools: readonly string[];
}

/** The data parts that the handler sends, by the name that follows `data-`. */
export type ChatData = {
  /** A value of `ctx.emit` that is not itself a data part. */
  custom: unknown;
  subagent: SubAgentProgress;
  /** The agent with the id `to` writes the parts that follow. */
  handoff: { readonly to: string };
  /** The run's output, unless that is a string. */
  output: unknown;
};

/** The type argument for `useChat`. `Data` has the data parts that the application emits itself. */
export type ChatMessage<Data extends Record<string, unknown> = Record<never, never>> = UIMessage<
  ChatMetadata,
  ChatData & Data
>;

export type Chunk = UIMessageChunk<ChatMetadata>;

/** An approval or a client tool call that the page was asked for. */
export interface ClientRequest {
  /** The id of the run's request, which is also the id of an approval. */
  readonly id: string;
  /** The id of the call's part in the message. */
  readonly toolCallId: string;
  readonly isClientTool: boolean;
}
