// The fields of the AI SDK's provider types that telemetry reads, so that this package needs no `@ai-sdk/provider`.

export type FileData =
  | { readonly type: 'data'; readonly data: Uint8Array | string }
  | { readonly type: 'url'; readonly url: URL }
  | { readonly type: 'reference'; readonly reference: Readonly<Record<string, unknown>> }
  | { readonly type: 'text'; readonly text: string };

export interface FilePart {
  readonly type: 'file';
  readonly mediaType: string;
  readonly data: FileData;
}

/** A part of a message, or of a tool's result. */
export type Part =
  | { readonly type: 'text' | 'reasoning'; readonly text: string }
  | FilePart
  | { readonly type: 'tool-call'; readonly toolCallId: string; readonly toolName: string; readonly input: unknown }
  | { readonly type: 'tool-result'; readonly toolCallId: string; readonly output: ToolOutput }
  | { readonly type: 'reasoning-file' | 'custom' | 'tool-approval-response' };

export type ToolOutput =
  | { readonly type: 'execution-denied'; readonly reason?: string | undefined }
  | { readonly type: 'content'; readonly value: readonly Part[] }
  | { readonly type: 'text' | 'json' | 'error-text' | 'error-json'; readonly value: unknown };

export interface Message {
  readonly role: string;
  readonly content: readonly Part[] | string;
}

export interface ModelName {
  readonly provider: string;
  readonly modelId: string;
}

export interface ToolDefinition {
  readonly type: string;
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema?: unknown;
}

export interface SamplingSettings {
  readonly maxOutputTokens?: number | undefined;
  readonly temperature?: number | undefined;
  readonly topP?: number | undefined;
  readonly topK?: number | undefined;
  readonly seed?: number | undefined;
  readonly stopSequences?: readonly string[] | undefined;
  readonly frequencyPenalty?: number | undefined;
  readonly presencePenalty?: number | undefined;
}

export interface ChatRequest extends SamplingSettings {
  readonly prompt: readonly Message[];
  readonly tools?: readonly ToolDefinition[] | undefined;
  readonly responseFormat?: { readonly type: string } | undefined;
}

export interface ProviderUsage {
  readonly inputTokens?: Readonly<Partial<Record<'total' | 'noCache' | 'cacheRead' | 'cacheWrite', number>>>;
  readonly outputTokens?: Readonly<Partial<Record<'total' | 'text' | 'reasoning', number>>>;
}
