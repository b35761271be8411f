import type { Usage } from '@spanloom/workflow';
import type { FinishReason, Source } from './types.ts';

/** The stream events of agents. */
export interface AgentEventMap {
  /** A request to a model starts. Each retry and each fallback is a request. */
  'model-start': { model: string; isSideCall?: true };
  /** `finishReason` is `error` if the request failed or was aborted. */
  'model-end': { finishReason: FinishReason; usage: Usage; isSideCall?: true };
  'text-delta': { text: string; agent: string };
  'reasoning-delta': { text: string; agent: string };
  source: Source;
  /** A file that the model generated. `url` is a `data:` URL unless the provider hosts the file. */
  file: { mediaType: string; url: string };
  /** A fragment of the JSON arguments of the `tool-call` with the same `id`. */
  'tool-input-delta': { id: string; tool: string; text: string; providerExecuted?: true };
  'tool-call': { id: string; tool: string; input: unknown; providerExecuted?: true };
  'tool-result': {
    id: string;
    tool: string;
    output: unknown;
    isError: boolean;
    /** The call was not approved. */
    isDenied?: true;
    /** What the tool threw: its code or class, and its message if that is `safeToShow`. */
    error?: { code: string; safeMessage: string | undefined };
    providerExecuted?: true;
  };
  /** The agent with the id `to` takes over the conversation. */
  handoff: { to: string };
}

export type AgentEvent = { [Type in keyof AgentEventMap]: { type: Type } & AgentEventMap[Type] }[keyof AgentEventMap];

declare module '@spanloom/workflow' {
  interface RunEventMap extends AgentEventMap {}
}
