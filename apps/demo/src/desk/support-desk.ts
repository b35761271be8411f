import type { LanguageModel } from '@spanloom/agent';
import type { McpConnection } from '@spanloom/mcp';
import { executor, from, join, optional, workflow, type Workflow } from '@spanloom/workflow';
import { z } from 'zod';
import type { Order, Shop } from './shop.ts';
import { discard, hasOrderId, screen, triage, type Ticket } from './triage.ts';
import { createReplyWriter, INSTRUCTIONS } from './writer.ts';

const searchResult = z.object({ articles: z.array(z.object({ id: z.string(), title: z.string() })) });

/** The agent's input. */
export interface Brief {
  readonly ticket: Ticket;
  /** Absent if the ticket names no order, and `null` if the shop has no such order. */
  readonly order?: Order | null;
  readonly articles: z.infer<typeof searchResult>['articles'];
}

export type SupportDesk = Workflow<string, string>;

/** Creates the workflow from a ticket's text to a reply. */
export function createSupportDesk(
  model: LanguageModel,
  shop: Shop,
  help: McpConnection,
  instructions: string = INSTRUCTIONS,
): SupportDesk {
  // `ctx.once` records each result, so that a replay calls neither the shop nor the help centre.
  const lookUpOrder = executor(
    'look_up_order',
    async ({ orderId }: { orderId: string }, ctx) => (await ctx.once('order', () => shop.findOrder(orderId))) ?? null,
    { retry: { attempts: 2, delay: 50 }, timeout: 5000 },
  );

  const searchHelp = executor('search_help', async ({ text }: Ticket, ctx) => {
    // With `ctx`, the client and server spans of the request are part of this run's trace.
    const { structuredContent } = await ctx.once('search', () =>
      help.callTool('search_articles', { query: text }, ctx),
    );
    return searchResult.parse(structuredContent).articles;
  });

  const brief = executor('brief', (facts: Brief) => JSON.stringify(facts));
  const writeReply = createReplyWriter(model, shop, help.tools, instructions);

  return workflow('support_desk', {
    description: 'Answers what a customer wrote',
    start: screen,
    edges: [
      from(screen).switch('kind', { spam: discard, genuine: triage }),
      from(triage).when(hasOrderId).to(lookUpOrder),
      from(triage).to(searchHelp),
      // The join does not wait for a skipped branch. A failed branch fails the run.
      join({ ticket: triage, order: optional(lookUpOrder), articles: searchHelp }).to(brief),
      from(brief).to(writeReply),
    ],
    output: [writeReply, discard],
  });
}
