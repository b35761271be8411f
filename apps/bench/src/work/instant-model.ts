import type { LanguageModel, Message } from '@spanloom/agent';

const USAGE = {
  inputTokens: { total: 20, noCache: 20, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 5, text: 5, reasoning: 0 },
};

export type Part =
  | { type: 'text'; text: string }
  | { type: 'tool-call'; toolCallId: string; toolName: string; input: string };

const getFinishReason = (part: Part): object => ({
  unified: part.type === 'text' ? 'stop' : 'tool-calls',
  raw: undefined,
});

function toChunks(part: Part): object[] {
  const body =
    part.type === 'text'
      ? [
          { type: 'text-start', id: '0' },
          ...part.text.split(/(?<= )/).map((delta) => ({ type: 'text-delta', id: '0', delta })),
          { type: 'text-end', id: '0' },
        ]
      : [part];
  return [
    { type: 'stream-start', warnings: [] },
    ...body,
    { type: 'finish', finishReason: getFinishReason(part), usage: USAGE },
  ];
}

/** Creates an AI SDK model that replies immediately and retains no calls. It streams one word per chunk. */
export function createInstantModel(getReply: (prompt: readonly Message[]) => Part): LanguageModel {
  const chunksByPart = new WeakMap<Part, object[]>();
  const model = {
    specificationVersion: 'v4' as const,
    provider: 'bench.chat',
    modelId: 'instant',
    supportedUrls: {},
    async doGenerate({ prompt }: { prompt: readonly Message[] }) {
      const part = getReply(prompt);
      return { content: [part], finishReason: getFinishReason(part), usage: USAGE, warnings: [] };
    },
    async doStream({ prompt }: { prompt: readonly Message[] }) {
      const chunks = chunksByPart.getOrInsertComputed(getReply(prompt), toChunks).values();
      const stream = new ReadableStream({
        pull(controller) {
          for (let count = 0; count < 64; count++) {
            const { done, value } = chunks.next();
            if (done) return controller.close();
            controller.enqueue(value);
          }
        },
      });
      return { stream };
    },
  };
  return model;
}

/** Creates a model that calls the tool `increment` once per turn, until its result reaches `calls`. */
export function createCountingModel(calls: number): LanguageModel {
  return createInstantModel((prompt) => {
    const last = prompt.at(-1)!;
    const output =
      last.role === 'tool' ? last.content.findLast((part) => part.type === 'tool-result')!.output : { value: 0 };
    const value = 'value' in output ? Number(output.value) : Number.NaN;
    if (!(value < calls)) return { type: 'text', text: `Counted to ${value}.` };
    return { type: 'tool-call', toolCallId: `call_${value}`, toolName: 'increment', input: `{"value":${value}}` };
  });
}

export function createTextModel(text: string): LanguageModel {
  const part: Part = { type: 'text', text };
  return createInstantModel(() => part);
}
