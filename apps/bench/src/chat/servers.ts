// The two ways to answer `useChat` that are compared, and a client that checks their replies.
import { agent, type LanguageModel } from '@spanloom/agent';
import { createChatHandler, type ChatHandler } from '@spanloom/chat';
import type { ScriptedModel } from '@spanloom/testing';
import type { Store } from '@spanloom/workflow';
import { convertToModelMessages, streamText, type UIMessage } from 'ai';
import { createTextModel } from '../work/instant-model.ts';

const WORD = 'word ';

/** Creates a model whose reply has `chunkCount` text deltas. It awaits `waitForChunk` before each, if that is given. */
export function createPacedModel(chunkCount: number, waitForChunk?: () => Promise<unknown>): LanguageModel {
  const model = createTextModel(WORD.repeat(chunkCount)) as ScriptedModel;
  if (!waitForChunk) return model;
  return {
    ...model,
    async doStream(call) {
      const reader = (await model.doStream(call)).stream.getReader();
      async function pull(controller: ReadableStreamDefaultController): Promise<void> {
        await waitForChunk!();
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      }
      return { stream: new ReadableStream({ pull }) };
    },
  } as typeof model;
}

export function createSpanloomServer(model: LanguageModel, store: Store): ChatHandler {
  return createChatHandler(agent('support', { model }), { store, authorize: () => ({ userId: 'user' }) });
}

/** The route of the AI SDK's quickstart, which stores nothing. */
export function createAiSdkServer(model: LanguageModel): ChatHandler {
  return async (request) => {
    const { messages } = (await request.json()) as { messages: UIMessage[] };
    return streamText({
      model: model as never,
      messages: await convertToModelMessages(messages),
    }).toUIMessageStreamResponse();
  };
}

/** Starts a chat and reads its reply. Throws unless that has `chunkCount` text deltas and a `finish`. */
export async function completeChat(server: ChatHandler, chunkCount: number): Promise<void> {
  const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Hello' }] }];
  const body = JSON.stringify({ id: crypto.randomUUID(), messages });
  const response = await server(new Request('http://localhost/api/chat', { method: 'POST', body }));
  const decoder = new TextDecoder();
  let deltaCount = 0;
  let hasFinished = false;
  // Both servers send whole frames.
  for await (const bytes of response.body as AsyncIterable<Uint8Array>) {
    const frames = decoder.decode(bytes);
    deltaCount += frames.split('"text-delta"').length - 1;
    hasFinished ||= frames.includes('"type":"finish"');
  }
  if (deltaCount !== chunkCount || !hasFinished)
    throw new Error(`A reply had ${deltaCount} of ${chunkCount} text deltas, and hasFinished is ${hasFinished}.`);
}
