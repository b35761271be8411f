import { SpanloomError } from '@spanloom/sink';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import { isToolUIPart, safeValidateUIMessages, type UIMessage } from 'ai';
import { sanitizeQuestion } from '../protocol/question.ts';

const WEB_PROTOCOLS: readonly unknown[] = ['https:', 'http:'];

/** A posted message before its validation. */
type Candidate = Partial<UIMessage> | null | undefined;

/** What the server takes from the body of a `POST`. */
export interface Submission {
  readonly chatId: string;
  /** A user's question, or the client's copy of an assistant message, which may have answers. */
  readonly message: UIMessage;
  /** The newest user message, if `message` is an assistant message without tool parts, which the client may have added. */
  readonly question?: UIMessage | undefined;
}

function createRequestError(problem: string): SpanloomError {
  return new SpanloomError('invalid_request', problem);
}

export function parseChatId(value: unknown): string {
  const { test, expected } = OPTION_RULES.settings.sessionId;
  if (!test(value) || !(value as string).isWellFormed()) throw createRequestError(`The chat id must be ${expected}.`);
  return value as string;
}

export function decodeChatId(pathSegment: string): string {
  try {
    return parseChatId(decodeURIComponent(pathSegment));
  } catch (error) {
    throw error instanceof URIError ? createRequestError('The chat id in the path is not URL-encoded.') : error;
  }
}

/** Accepts `{ id, messages }` and `{ id, message }`. The server owns the history, so only one message is used. */
export async function parseSubmission(request: Request, maxBodyBytes: number): Promise<Submission> {
  throwIfForged(request);
  const body = Object(await readJson(request, maxBodyBytes)) as Record<string, unknown>;
  const chatId = parseChatId(body.id);
  const candidates = (Array.isArray(body.messages) ? body.messages : [body.message]) as Candidate[];
  const question = candidates.findLast((each) => each?.role === 'user');
  const message = await parseMessage(
    body.trigger === 'regenerate-message' && question ? question : selectMessage(candidates, body.messageId),
  );
  // An outdated answer must not start a turn, which would repeat a question that an edit has removed.
  if (!question || message.role === 'user' || message.parts.some(isToolUIPart)) return { chatId, message };
  return { chatId, message, question: await parseMessage(question) };
}

async function parseMessage(candidate: Candidate): Promise<UIMessage> {
  const validated = await safeValidateUIMessages({ messages: [restoreOutputs(candidate)] });
  const message = validated.success ? validated.data[0]! : undefined;
  if (!message?.id)
    throw createRequestError(
      '"message", or the last of "messages", must be a user or assistant UI message with an id.',
    );
  return message.role === 'user' ? checkQuestion(sanitizeQuestion(message)) : message;
}

/** JSON omits a client tool's output of `undefined`, and a part without one is invalid. It becomes `null`. */
function restoreOutputs(candidate: Candidate): unknown {
  if (!Array.isArray(candidate?.parts)) return candidate;
  const parts = candidate.parts as ({ state?: unknown } | null)[];
  return {
    ...candidate,
    parts: parts.map((part) => (part?.state === 'output-available' ? { output: null, ...part } : part)),
  };
}

/** `messageId` names the assistant message that the client continues, which need not be its last. */
function selectMessage(candidates: readonly Candidate[], messageId: unknown): Candidate {
  const continued = candidates.findLast((each) => each?.role === 'assistant' && each.id === messageId);
  return continued ?? candidates.findLast((each) => each?.role !== 'system');
}

/** A page on another origin can post with the user's cookies and no CORS preflight, unless the body is declared as JSON. */
function throwIfForged({ headers }: Request): void {
  const isForeign = (headers.get('sec-fetch-site') ?? 'same-origin') !== 'same-origin';
  if (isForeign && !/^application\/json\s*(;|$)/i.test(headers.get('content-type') ?? ''))
    throw createRequestError('A request from another origin must have the content type application/json.');
}

async function readJson(request: Request, maxBodyBytes: number): Promise<unknown> {
  function checkSize(byteCount: number): void {
    if (byteCount > maxBodyBytes)
      throw new SpanloomError('request_too_large', `The request body must have at most ${maxBodyBytes} bytes.`);
  }
  checkSize(Number(request.headers.get('content-length')));
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  for await (const part of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    checkSize((byteCount += part.length));
    parts.push(part);
  }
  try {
    return JSON.parse(Buffer.concat(parts).toString());
  } catch {
    throw createRequestError('The request body must be JSON.');
  }
}

function isFileUrl(url: string): boolean {
  const [prefix, isBase64] = /^data:[^,]*?(;base64)?,/i.exec(url) ?? [];
  if (prefix === undefined) return WEB_PROTOCOLS.includes(URL.parse(url)?.protocol);
  try {
    if (isBase64) Uint8Array.fromBase64(url.slice(prefix.length));
    return true;
  } catch {
    return false;
  }
}

function checkQuestion(question: UIMessage): UIMessage {
  const { parts } = question;
  if (parts.some((part) => part.type === 'file' && !isFileUrl(part.url)))
    throw createRequestError('The "url" of a file must be a valid data:, https: or http: URL.');
  if (!parts.some((part) => part.type === 'file' || (part.type === 'text' && part.text.trim() !== '')))
    throw createRequestError('A user message must have text or a file.');
  return question;
}
