import type { AnyAgent } from '@spanloom/agent';
import { isSpanloomError } from '@spanloom/sink';
import { checkOption, checkOptions, escapeForTerminal, is, logWarning } from '@spanloom/sink/util';
import { RunError } from '@spanloom/workflow';
import { getStoredSession } from '@spanloom/workflow/engine';
import { toErrorText } from '../protocol/error-text.ts';
import { Transcript } from '../storage/transcript.ts';
import type { Chat, ChatIdentity } from '../turns/chat.ts';
import { HANDLER_RULES, type ChatHandlerOptions } from './options.ts';
import { findRoute, PRIVATE_HEADERS } from './routes.ts';

const DEFAULT_MAX_BODY_BYTES = 10_000_000;
const DEFAULT_LEASE_MS = 45_000;
const MAX_WARNING_LENGTH = 500;

/** The codes of the errors that a client causes. Any other error is answered with 500. */
const CLIENT_ERROR_STATUSES = new Map([
  ['invalid_request', 400],
  ['session_forbidden', 403],
  ['conflict', 409],
  ['request_too_large', 413],
]);

/** Answers a Web `Request`. It never rejects. */
export type ChatHandler = (request: Request) => Promise<Response>;

/**
 * Serves `agent` to the AI SDK's `useChat`, with the history in `options.store`. Under `basePath` it answers:
 *
 * - `POST /`: a new message, an edit, a regenerate, approval responses or client tool outputs
 * - `GET /:id/stream`: the reply in progress, from its start
 * - `GET /:id/messages`: the conversation, as UI messages
 * - `POST /:id/stop`: stops the reply in progress
 *
 * @throws `invalid_option` if an option is unknown or invalid, or `store` or `authorize` is missing.
 */
export function createChatHandler(agent: AnyAgent, options: ChatHandlerOptions): ChatHandler {
  checkOption('createChatHandler', 'agent', agent, is.required(is.withMethod('getMessages', 'an agent')));
  checkOptions('createChatHandler', options, HANDLER_RULES);
  const { authorize, basePath = '/api/chat', maxBodyBytes = DEFAULT_MAX_BODY_BYTES, ...rest } = options;
  const { onError = logError, waitUntil, ...runOptions } = rest;
  const { store, lease: leaseMs = store.lease ?? DEFAULT_LEASE_MS } = runOptions;
  const pathPrefix = new URL(`http://localhost${basePath}`).pathname.replace(/\/+$/, '');
  const reportError = (error: unknown): void => void Promise.try(onError, error).catch(logError);

  function openChat(sessionId: string, { userId, context, attributes }: ChatIdentity): Chat {
    const session = { store, sessionId, userId };
    return {
      agent: agent as Chat['agent'],
      session,
      runOptions: { ...runOptions, ...session, context, attributes },
      transcript: new Transcript(getStoredSession(agent, session).attachments),
      leaseMs,
      reportError,
      waitUntil: (work) => void Promise.try(() => waitUntil?.(work)).catch(reportError),
    };
  }

  return async (request) => {
    try {
      const { pathname } = new URL(request.url);
      const route = pathname.startsWith(pathPrefix) ? findRoute(pathname.slice(pathPrefix.length)) : undefined;
      if (!route) return createErrorResponse(404, 'not_found');
      if (request.method !== route.method)
        return createErrorResponse(405, 'method_not_allowed', { allow: route.method });
      const identity = await authorize(request);
      if (!identity?.userId) return createErrorResponse(401, 'unauthorized');
      checkOption('authorize', 'userId', identity.userId, is.string);
      return await route.respond({ request, maxBodyBytes, openChat: (chatId) => openChat(chatId, identity) });
    } catch (error) {
      const status = isSpanloomError(error) ? CLIENT_ERROR_STATUSES.get(error.code) : undefined;
      if (status === undefined) reportError(error);
      return createErrorResponse(status ?? 500, toErrorText(error));
    }
  };
}

/** The body is plain text, because the client makes it the message of its error. */
function createErrorResponse(status: number, errorText: string, headers?: Record<string, string>): Response {
  return new Response(errorText, { status, headers: { ...PRIVATE_HEADERS, ...headers } });
}

function logError(error: unknown): void {
  const subject = error instanceof RunError ? `Run ${error.runId} of a chat` : 'A chat request';
  const errorText = escapeForTerminal(toErrorText(error), MAX_WARNING_LENGTH);
  logWarning(`${subject} failed (${errorText}). Pass "onError" to createChatHandler to receive the whole error.`);
}
