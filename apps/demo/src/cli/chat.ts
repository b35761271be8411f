import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { createChatApp } from '../chat/app.ts';
import type { Application } from './application.ts';
import { printStatus, waitForStopSignal } from './terminal.ts';
import { UsageError } from './usage-error.ts';

const DEFAULT_PORT = 3000;

/** Serves the chat on loopback until Ctrl+C, and then waits for the replies in progress. */
export async function serveChat(app: Application, port: number | undefined): Promise<boolean> {
  const replies = new Set<Promise<void>>();
  function waitUntil(reply: Promise<void>): void {
    replies.add(reply);
    void reply.then(() => replies.delete(reply));
  }
  const { fetch } = await createChatApp({ ...app, waitUntil });
  const listener = getRequestListener(fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await listenOnPort(server, port);

  const stopped = waitForStopSignal();
  if (app.studioUrl) printStatus(`Studio is at ${app.studioUrl}.`);
  printStatus(`The chat is at http://127.0.0.1:${(server.address() as AddressInfo).port}. Press Ctrl+C to stop it.`);
  await stopped;
  server.close();
  await Promise.all(replies);
  server.closeAllConnections();
  return true;
}

async function listenOnPort(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, '127.0.0.1'), 'listening');
  } catch (error) {
    if (port === undefined) return await listenOnPort(server, 0);
    throw new UsageError(
      `Cannot listen on port ${port} (${(error as NodeJS.ErrnoException).code}). Pass another --port.`,
    );
  }
}
