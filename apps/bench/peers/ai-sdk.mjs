import { OpenTelemetry } from '@ai-sdk/otel';
import { generateText, registerTelemetry, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const increment = tool({
  description: 'Adds one',
  inputSchema: z.object({ value: z.number() }),
  execute: async ({ value }) => value + 1,
});

export function open(isTraced) {
  if (isTraced) registerTelemetry(new OpenTelemetry());
  return {
    turn(model, calls) {
      const options = {
        model,
        instructions: 'Be brief.',
        prompt: 'Count.',
        tools: { increment },
        stopWhen: stepCountIs(calls + 1),
      };
      return async () => (await generateText(options)).text;
    },
    chunk: (model) => async () => {
      let text = '';
      for await (const delta of streamText({ model, instructions: 'Be brief.', prompt: 'Talk.' }).textStream)
        text += delta;
      return text;
    },
  };
}
