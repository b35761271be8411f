import { agent, tool } from '@spanloom/agent';
import { scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { findOrder } from './support/helpers.ts';

const model = scriptedModel([]);

test.each([
  ['"name"', () => tool('find order', { run() {} })],
  ['"name"', () => tool('x'.repeat(65), { run() {} })],
  ['find order', () => agent('a', { model, tools: { 'find order': findOrder } })],
  ['an object schema', () => agent('a', { model, tools: [tool('t', { input: z.string(), run() {} })] })],
  ['"requiresApproval"', () => tool('t', { requiresApproval: true, run() {} } as never)],
  ['"span.name"', () => tool('t', { span: { name: 'search' }, run() {} } as never)],
  ['"input"', () => agent('a', { model }).asTool({ input: z.object({}) } as never)],
  ['"modelID"', () => scriptedModel([], { modelID: 'gpt-5' } as never)],
  ['"usage.promptTokens"', () => scriptedModel([], { usage: { promptTokens: 1 } } as never)],
  ['"system"', () => agent('a', { model, system: 'Be brief.' } as never)],
  ['"host"', () => agent('a', { model }).run('Go', { host: 1 } as never)],
  ['"toolChoice"', () => agent('a', { model, toolChoice: 'any' as never })],
  ['"toolChoice"', () => agent('a', { model, tools: [findOrder], toolChoice: { tool: 'refund' } }).run('Go')],
  ['"compress.afterToken"', () => agent('a', { model, compress: { afterToken: 1 } as never })],
  ['"model(ctx)"', () => agent('a', { model: () => 'gpt-5' as never }).run('Go')],
  ['"tools(ctx)"', () => agent('a', { model, tools: () => undefined as never }).run('Go')],
  ['"turn"', () => agent('a', { model }).rewind({ store: memoryStore(), sessionId: 's', turn: 1 } as never)],
])('an invalid option is rejected with a message that has %s', async (expected, create) => {
  await expect(Promise.try(create as () => unknown)).rejects.toMatchObject({
    code: 'invalid_option',
    message: expect.stringContaining(expected),
  });
});
