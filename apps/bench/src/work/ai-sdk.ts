import { createTelemetryIntegration } from '@spanloom/ai-sdk';
import type { RunOptions } from '@spanloom/workflow';
import { generateText, registerTelemetry, stepCountIs, tool, type LanguageModel } from 'ai';
import { z } from 'zod';
import type { Implementation } from './workloads.ts';

/** Returns the AI SDK's own tool loop, traced by `@spanloom/ai-sdk`. It makes the same calls as `peers/ai-sdk.mjs`. */
export function createGenerateTextTurn({ telemetry }: RunOptions): Implementation['turn'] {
  if (telemetry) registerTelemetry(createTelemetryIntegration(telemetry));
  const inputSchema = z.object({ value: z.number() });
  const tools = { increment: tool({ description: 'Adds one', inputSchema, execute: async ({ value }) => value + 1 }) };
  return (model, calls) => {
    const options = { instructions: 'Be brief.', prompt: 'Count.', tools, stopWhen: stepCountIs(calls + 1) };
    return async () => (await generateText({ model: model as LanguageModel, ...options })).text;
  };
}
