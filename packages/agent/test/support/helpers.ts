import { tool } from '@spanloom/agent';
import type { ModelCall, RecordingSink } from '@spanloom/testing';
import type { RunEvent } from '@spanloom/workflow';
import { z } from 'zod';

export const findOrder = tool('find_order', {
  description: 'Look up an order',
  input: z.object({ id: z.string() }),
  run: ({ id }) => ({ id, status: 'shipped' }),
});

export const joinTextDeltas = (events: RunEvent[]) =>
  events.map((event) => (event.type === 'text-delta' ? event.text : '')).join('');

export const getAttributeValues = (telemetry: RecordingSink, span: string, key: string) =>
  telemetry.named(span).map(({ attributes }) => attributes[key]);

/** Formats a prompt as one line per content part. */
export const formatPrompt = ({ prompt }: ModelCall) =>
  prompt.flatMap(({ role, content }) =>
    typeof content === 'string'
      ? [`${role}: ${content}`]
      : (content as any[]).map(({ text, toolName, input, output }) => {
          const result = output && (output.value ?? output.reason);
          const value = text ?? (output ? result : `${toolName}(${JSON.stringify(input)})`);
          return `${role}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
        }),
  );
