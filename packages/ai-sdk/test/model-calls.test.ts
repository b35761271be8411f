import { embed, embedMany, generateSpeech, rerank, transcribe } from 'ai';
import { MockRerankingModelV4, MockSpeechModelV4, MockTranscriptionModelV4 } from 'ai/test';
import { expect, test } from 'vitest';
import { parseContent, startProvider, startTracing } from './support.ts';

test('embed is one client span with its tokens, cost and retries, and without its vector', async () => {
  const { read } = await startTracing({ prices: ({ inputTokens }) => inputTokens * 2 });
  await embed({ model: (await startProvider({ status: 429 }, {})).embeddingModel, value: 'sunny day' });
  const { spans, wireText } = await read();
  expect(spans).toMatchObject([
    {
      name: 'embeddings text-embedding-3-small',
      kind: 'client',
      events: [{ name: 'retry' }],
      attributes: {
        'gen_ai.operation.name': 'embeddings',
        'gen_ai.provider.name': 'openai',
        'gen_ai.usage.input_tokens': 3,
        'gen_ai.embeddings.dimension.count': 3,
        'spanloom.usage.cost': 6,
      },
    },
  ]);
  expect(parseContent(spans[0], 'input.messages')[0].parts).toEqual([{ type: 'text', content: 'sunny day' }]);
  expect(wireText).not.toContain('0.125');
});

test('embedMany sums its batches, including those before a failure', async () => {
  const { read } = await startTracing();
  const { embeddingModel: model } = await startProvider({}, { status: 503 }, {}, {}, { status: 400 });
  const options = { model, values: Array.from({ length: 2050 }, String), maxParallelCalls: 1 };
  await embedMany(options);
  await expect(embedMany(options)).rejects.toThrow('Try later');
  expect((await read()).spans).toMatchObject([
    { status: { code: 'unset' }, events: [{ name: 'retry' }], attributes: { 'gen_ai.usage.input_tokens': 3 * 2050 } },
    { status: { code: 'error' }, events: [], attributes: { 'gen_ai.usage.input_tokens': 3 * 2048 } },
  ]);
});

test('an aborted embed is not an error, and has no tokens', async () => {
  const { read } = await startTracing();
  const { embeddingModel: model } = await startProvider();
  await expect(embed({ model, value: 'sunny day', abortSignal: AbortSignal.abort() })).rejects.toThrow('aborted');
  const { tree, spans } = await read();
  expect(tree).toBe('embeddings text-embedding-3-small [cancelled]');
  expect(spans[0].attributes).not.toHaveProperty(['gen_ai.usage.input_tokens']);
});

test('rerank records its query, documents and ranking as content', async () => {
  const { read, collector } = await startTracing();
  const ranking = [{ index: 1, relevanceScore: 0.75 }];
  const model = new MockRerankingModelV4({ modelId: 'ranker', doRerank: async () => ({ ranking }) });
  await rerank({ model, query: 'rain', documents: [{ title: 'Sun' }, { title: 'Storm' }] });
  await rerank({ model, query: 'private', documents: ['a', 'b'], telemetry: { recordInputs: false } });
  const { spans, tree, wireText } = await read();
  expect(tree).toBe('rerank ranker\nrerank ranker');
  expect(parseContent(spans[0], 'input.messages')[0].parts.map(({ content }) => content)).toEqual([
    'rain',
    '{"title":"Sun"}',
    '{"title":"Storm"}',
  ]);
  expect(parseContent(spans[0], 'output.messages')[0].parts[0].content).toBe('[{"index":1,"score":0.75}]');
  expect(wireText).not.toContain('private');
  expect(collector.metric('gen_ai.client.operation.duration')!.points).toMatchObject([
    { count: 2, attributes: { 'gen_ai.operation.name': 'rerank' } },
  ]);
});

test('speech and transcription record their text, and no audio', async () => {
  const { read } = await startTracing();
  const audio = new TextEncoder().encode('private');
  const common = { warnings: [], response: { timestamp: new Date(), modelId: 'voice' } };
  const transcript = { ...common, text: 'Heard', segments: [], language: 'en', durationInSeconds: 1 };
  await generateSpeech({
    model: new MockSpeechModelV4({ doGenerate: async () => ({ ...common, audio }) }),
    text: 'Said',
  });
  await transcribe({ model: new MockTranscriptionModelV4({ doGenerate: async () => transcript }), audio });
  const { find, wireText } = await read();
  expect(parseContent(find('generate_speech'), 'input.messages')[0].parts[0].content).toBe('Said');
  expect(parseContent(find('transcribe'), 'output.messages')[0].parts[0].content).toBe('Heard');
  expect(wireText).not.toContain('private');
});
