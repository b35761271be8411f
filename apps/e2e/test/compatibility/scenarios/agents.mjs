// Ids, tool names and texts in this file are part of the samples, and must not change.
import { agent, node, parallel, strategy, tool, toolLoop } from '@spanloom/agent';
import { says, scriptedModel } from '@spanloom/testing';
import { from } from '@spanloom/workflow';
import { interrupt, interruptIf, logEffect } from './effects.mjs';

function formatPart({ type, text, toolName, toolCallId, output }) {
  if (type === 'text') return text;
  return type === 'tool-call' ? `${toolName}#${toolCallId}` : `#${toolCallId}=${output.value}`;
}

const formatMessage = ({ role, content }) => `${role}: ${content.map(formatPart).join(', ')}`;

/** Creates a stateless model that logs its prompts, and calls `toolNames` in reply to a text that contains "Refund". */
function createModel(id, toolNames, input = {}) {
  return scriptedModel(async ({ prompt }) => {
    logEffect(`model ${id}: ${prompt.map(formatMessage).join(' | ')}`);
    const lastMessage = formatMessage(prompt.at(-1));
    if (lastMessage.includes('=refunded')) await interruptIf('failed');
    const isHandoff = prompt.at(-1).content.some(({ toolName }) => toolName === `transfer_to_${id}`);
    if (!isHandoff && !/^user: .*Refund/.test(lastMessage)) return says(`${id} reply ${prompt.length}`);
    const parts = toolNames.map((toolName, index) => {
      return {
        type: 'tool-call',
        toolName,
        input: JSON.stringify(input),
        toolCallId: `${id}-${prompt.length}-${index}`,
      };
    });
    return { parts };
  });
}

const lookUp = tool('look_up', { run: (_, ctx) => (logEffect(`tool look_up ${ctx.idempotencyKey}`), 'found') });
const refund = tool('refund', {
  needsApproval: true,
  async run(_, ctx) {
    logEffect(`tool refund ${ctx.idempotencyKey}`);
    await interruptIf('aborted', 'orphaned');
    return 'refunded';
  },
});

/** Calls two tools at once. The first completes, and the second needs an approval. */
export const billing = agent('billing', {
  model: createModel('billing', ['look_up', 'refund']),
  tools: [lookUp, refund],
});

export const delegating = agent('lead', {
  model: createModel('lead', ['look_up', 'billing'], { task: 'Refund A7' }),
  tools: [lookUp, billing.asTool()],
});

export const handingOff = agent('front', { model: createModel('front', ['transfer_to_billing']), handoffs: [billing] });

const draft = node('draft', async (_, ctx) => (await ctx.ask('Draft a note')).text);
const settle = strategy('settle', { start: toolLoop, output: toolLoop });
const branches = parallel('branches', { draft, settle }, { keep: () => 'draft' });
const summarize = node('summarize', async (results, ctx) => ({
  ...results,
  summary: (await ctx.ask('Summarize')).text,
}));

/** Continues with the history of the branch that completes before the interruption. */
export const branching = agent('planner', {
  model: createModel('planner', ['look_up', 'refund']),
  tools: [lookUp, refund],
  strategy: strategy('plan', { start: branches, edges: [from(branches).to(summarize)], output: summarize }),
});

const review = node('review', async (_, ctx) => {
  await ctx.call(await ctx.ask());
  const aside = await ctx.ask('Rate it', { history: [] });
  await interrupt(ctx);
  return [aside.text, (await ctx.ask()).text];
});

/** A node that is interrupted after two recorded model replies and a tool result. */
export const reviewing = agent('reviewer', {
  model: createModel('reviewer', ['look_up']),
  tools: [lookUp],
  strategy: strategy('review', { start: review, output: review }),
});
