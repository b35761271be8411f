// The AI SDK's three formats of a message part, derived from `ai` so that no other package is needed for them.
import type { GenerateTextStepEndEvent, LanguageModel, ModelMessage, ToolResultPart } from 'ai';

type Model = Extract<LanguageModel, { specificationVersion: 'v4' }>;

/** A part of the reply that a provider returns. */
export type ReplyPart = Awaited<ReturnType<Model['doGenerate']>>['content'][number];

/** A chunk of the stream that a provider returns. */
export type StreamChunk =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Chunk> ? Chunk : never;

/** A part of a message that an application writes, or of a tool's result in one. */
export type PromptPart =
  | Exclude<ModelMessage['content'], string>[number]
  | Extract<ToolResultPart['output'], { type: 'content' }>['value'][number];

/** A part of a step, after the AI SDK has parsed the reply and run the tools. */
export type StepPart = GenerateTextStepEndEvent['content'][number];
