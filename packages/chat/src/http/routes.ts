import { toErrorText } from '../protocol/error-text.ts';
import type { Chat, ReplySource } from '../turns/chat.ts';
import { continueTurn } from '../turns/continue-turn.ts';
import { followRunningReply } from '../turns/follow-reply.ts';
import { listMessages } from '../turns/list-turns.ts';
import { startTurn } from '../turns/start-turn.ts';
import { stopRunningReply } from '../turns/stop-turn.ts';
import { EventStream } from './event-stream.ts';
import { decodeChatId, parseSubmission } from './parse-request.ts';

/** For every response that is not a stream. Each is private, and none may be interpreted as HTML. */
export const PRIVATE_HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' } as const;

/** A request of an authorised user. */
export interface RouteContext {
  readonly request: Request;
  readonly maxBodyBytes: number;
  readonly openChat: (chatId: string) => Chat;
}

export interface Route {
  readonly method: string;
  readonly respond: (context: RouteContext) => Promise<Response>;
}

const CHAT_ROUTES = new Map<string, { method: string; respond: (chat: Chat) => Promise<Response> }>([
  ['stream', { method: 'GET', respond: respondWithRunningReply }],
  ['messages', { method: 'GET', respond: respondWithMessages }],
  ['stop', { method: 'POST', respond: respondToStop }],
]);

/** `path` is relative to the handler's base path. */
export function findRoute(path: string): Route | undefined {
  if (path === '' || path === '/') return { method: 'POST', respond: respondToSubmission };
  const [, encodedId = '', action = ''] = /^\/([^/]+)\/(\w+)\/?$/.exec(path) ?? [];
  const route = CHAT_ROUTES.get(action);
  return route && { ...route, respond: ({ openChat }) => route.respond(openChat(decodeChatId(encodedId))) };
}

async function respondToSubmission({ request, maxBodyBytes, openChat }: RouteContext): Promise<Response> {
  const { chatId, message, question } = await parseSubmission(request, maxBodyBytes);
  const chat = openChat(chatId);
  const source = message.role === 'user' ? startTurn(chat, message) : continueTurn(chat, message, question);
  return streamReply(chat, await source);
}

async function respondWithRunningReply(chat: Chat): Promise<Response> {
  const source = await followRunningReply(chat);
  return source ? streamReply(chat, source) : createEmptyResponse();
}

async function respondWithMessages(chat: Chat): Promise<Response> {
  return Response.json(await listMessages(chat), { headers: PRIVATE_HEADERS });
}

async function respondToStop(chat: Chat): Promise<Response> {
  await stopRunningReply(chat);
  return createEmptyResponse();
}

function createEmptyResponse(): Response {
  return new Response(null, { status: 204, headers: PRIVATE_HEADERS });
}

/** The client takes a stream that just closes for a success, so every failure ends it with an `error` chunk. */
function streamReply(chat: Chat, source: ReplySource): Response {
  const stream = new EventStream();
  const work = source(stream).then(
    (finalChunk) => stream.end(finalChunk),
    (error: unknown) => {
      chat.reportError(error);
      stream.end({ type: 'error', errorText: toErrorText(error) });
    },
  );
  chat.waitUntil(work);
  return stream.response;
}
