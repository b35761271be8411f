import type { Agent } from '@spanloom/agent';
import { createChatHandler } from '@spanloom/chat';
import type { Telemetry } from '@spanloom/node';
import type { Store } from '@spanloom/workflow';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { csrf } from 'hono/csrf';
import { secureHeaders } from 'hono/secure-headers';
import { z } from 'zod';
import { createPageRoutes } from './page.ts';

/** The demo has no login. An application takes the user from the request's cookie or token. */
const USER_ID = 'customer';

const feedbackSchema = z.object({ runId: z.string(), isHelpful: z.boolean() });

export interface ChatServices {
  readonly chatAgent: Agent;
  readonly store: Store;
  readonly telemetry: Telemetry;
  readonly studioUrl: string | undefined;
  readonly waitUntil: (reply: Promise<void>) => void;
}

/** Creates the routes of the chat, its feedback and its page. */
export async function createChatApp(services: ChatServices): Promise<Hono> {
  const { chatAgent, store, telemetry, studioUrl, waitUntil } = services;
  const chatHandler = createChatHandler(chatAgent, {
    store,
    telemetry,
    waitUntil,
    authorize: () => ({ userId: USER_ID }),
  });
  const app = new Hono();

  // With no login, a site whose name resolves to 127.0.0.1 must not be served.
  app.use(async (c, next) =>
    ['127.0.0.1', 'localhost'].includes(new URL(c.req.url).hostname) ? await next() : c.text('Unknown host', 403),
  );
  app.use(csrf(), secureHeaders({ contentSecurityPolicy: { defaultSrc: ["'self'"], frameAncestors: ["'none'"] } }));

  app.all('/api/chat/*', (c) => chatHandler(c.req.raw));
  app.get('/api/settings', (c) => c.json({ studioUrl }));
  app.post('/api/feedback', bodyLimit({ maxSize: 1000 }), async (c) => {
    const { data } = feedbackSchema.safeParse(await c.req.json().catch(() => undefined));
    if (!data) return c.text('The body must be { runId, isHelpful }.', 400);
    // The span's ids come from the stored run, so that a user can score only their own replies.
    const run = await store.inspect(data.runId);
    if (run?.userId !== USER_ID) return c.text('There is no such reply.', 404);
    telemetry.score({ traceId: run.traceId, spanId: run.spanId }, { name: 'helpful', value: data.isHelpful });
    return c.body(null, 204);
  });
  return app.route('/', await createPageRoutes());
}
