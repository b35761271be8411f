import { from } from '@spanloom/workflow';
import type { ToolCall } from '../messages/types.ts';
import { hasThreshold } from './compress.ts';
import { node } from './node.ts';
import { strategy, type Strategy } from './strategy.ts';

// The agent's answer can be any value, so the loop's own messages are tagged with reserved types, which are stored.
const CALLS = 'spanloom.tool_calls';
const RESULTS = 'spanloom.tool_results';
/** Wraps an answer that has one of the reserved types itself. */
const ESCAPED = 'spanloom.escaped';

const getType = (message: unknown): unknown => (message as { type?: unknown } | null | undefined)?.type;

function escapeAnswer(answer: unknown): unknown {
  const type = getType(answer);
  return type === CALLS || type === RESULTS || type === ESCAPED ? { type: ESCAPED, answer } : answer;
}

const callModel = node('call_model', async (_: unknown, ctx): Promise<unknown> => {
  const { output, compress } = ctx.agent;
  if (compress && hasThreshold(compress)) await ctx.compress(compress);
  const reply = await ctx.ask(undefined, { output });
  if (reply.toolCalls.length > 0) return { type: CALLS, calls: reply.toolCalls };
  return output ? escapeAnswer(reply.output) : reply.text;
});

const runTools = node('run_tools', async (message: unknown, ctx): Promise<unknown> => {
  const results = await ctx.call((message as { calls: ToolCall[] }).calls);
  const handoff = results.find((result) => result.handoff)?.handoff;
  return handoff === undefined ? { type: RESULTS, count: results.length } : escapeAnswer(await ctx.handOff(handoff));
});

const unescapeAnswer = node('unescape_answer', (message: unknown) => (message as { answer: unknown }).answer);

function isEscaped(message: unknown): boolean {
  return getType(message) === ESCAPED;
}

/** The default strategy: calls the model and runs the requested tools, until the model answers or hands off. */
export const toolLoop: Strategy<unknown, unknown, false> = strategy('tool_loop', {
  start: callModel,
  edges: [
    from(callModel)
      .when(function callsTools(message) {
        return getType(message) === CALLS;
      })
      .to(runTools),
    from(runTools)
      .when(function hasResults(message) {
        return getType(message) === RESULTS;
      })
      .to(callModel),
    from(callModel).when(isEscaped).to(unescapeAnswer),
    from(runTools).when(isEscaped).to(unescapeAnswer),
  ],
  output: [callModel, runTools, unescapeAnswer],
});
