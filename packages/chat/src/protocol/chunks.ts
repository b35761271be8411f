import { consumeStream, createUIMessageStream, type UIMessage } from 'ai';
import type { Chunk } from './types.ts';

/** Appends `chunk` to `chunks`, or merges it into the last one if a client would build the same message from that. */
export function appendChunk(chunks: Chunk[], chunk: Chunk): void {
  const last = chunks.at(-1);
  const merged = last?.type === chunk.type ? mergeChunks(last, chunk) : undefined;
  chunks[merged ? chunks.length - 1 : chunks.length] = merged ?? chunk;
}

function mergeChunks<T extends Chunk>(first: T, second: T): Chunk | undefined {
  if ('delta' in first && 'delta' in second)
    return first.id === second.id ? { ...first, delta: first.delta + second.delta } : undefined;
  if ('inputTextDelta' in first && 'inputTextDelta' in second && first.toolCallId === second.toolCallId)
    return { ...first, inputTextDelta: first.inputTextDelta + second.inputTextDelta };
  return undefined;
}

/** Returns the message that a client builds from `chunks`. */
export async function toMessage(chunks: readonly Chunk[]): Promise<UIMessage> {
  const merged: Chunk[] = [];
  for (const chunk of chunks) appendChunk(merged, chunk);
  const { promise, resolve, reject } = Promise.withResolvers<UIMessage>();
  const stream = createUIMessageStream({
    execute: ({ writer }) => merged.forEach((chunk) => writer.write(chunk)),
    onEnd: ({ responseMessage }) => resolve(responseMessage),
  });
  void consumeStream({ stream, onError: reject });
  return await promise;
}

/** Returns the id of the call for which `chunk` has the final output, error or denial. */
export function getSettledCallId(chunk: Chunk): string | undefined {
  const isFinalOutput = chunk.type === 'tool-output-available' && !chunk.preliminary;
  return isFinalOutput || chunk.type === 'tool-output-error' || chunk.type === 'tool-output-denied'
    ? chunk.toolCallId
    : undefined;
}

/** Returns a JSON copy of an application's value. Throws if `value` is circular. */
export function toJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item)) ?? 'null');
}
