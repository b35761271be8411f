import { agent, tool } from '@spanloom/agent';
import { evaluate } from '@spanloom/evals';
import { calls, says, scriptedModel } from '@spanloom/testing';

export const createCases = (count) => Array.from({ length: count }, (_, index) => ({ input: index }));

export const createTextCases = (count) => createCases(count).map(({ input }) => ({ input: `Question ${input}` }));

/** Returns a report in which the case with each index has that value as its score `name`. */
export const createReport = (values, name = 'quality') =>
  evaluate((index: number) => index, {
    cases: createCases(values.length),
    scorers: { [name]: ({ input }) => values[input] },
  });

/** Creates an agent whose run has two model calls of 15 tokens, and one tool call between them. */
export function createClockAgent(options = {}) {
  const model = scriptedModel(({ prompt }) => (prompt.at(-1)!.role === 'tool' ? says('Noon.') : calls('clock', {})));
  return { model, target: agent('timekeeper', { model, tools: [tool('clock', { run: () => '12:00' })], ...options }) };
}
