import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { z } from 'zod';

const findOrder = tool('find_order', {
  input: z.object({ id: z.string() }),
  run: ({ id }) => ({ id, state: 'shipped' }),
});
const model = scriptedModel(
  ({ prompt }) =>
    prompt.at(-1)?.role === 'tool'
      ? says('It has shipped.', { inputTokens: 200, outputTokens: 50, reasoningTokens: 20 })
      : calls(
          'find_order',
          { id: 'A7' },
          { inputTokens: 1000, outputTokens: 10, cacheReadTokens: 900, cacheWriteTokens: 90 },
        ),
  { provider: 'openai.chat', modelId: 'gpt-5' },
);

/** Each run makes two model calls around one tool call, and uses 1,200 input and 60 output tokens. */
export const support = agent('support', { model, instructions: 'Be brief.', tools: [findOrder] });
