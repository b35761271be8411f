import type { APICallError } from '@ai-sdk/provider';
import { errorMessage, SpanloomError } from '@spanloom/sink';
import { parseRetryAfter } from '@spanloom/sink/util';

type ProviderError = Partial<APICallError> | undefined;

/** The finish reason with which Anthropic and Bedrock report that a reply has filled the context window. */
export const CONTEXT_WINDOW_REASON = 'model_context_window_exceeded';

/** No API has a standard code for an overlong context, so each provider's wording is matched. */
const OVERFLOW_PATTERN = new RegExp(
  [
    '(prompt|input) (is )?too long', // Anthropic, Bedrock, Ollama
    'context[ _](length|window|size|limit)', // OpenAI, vLLM, llama.cpp, Mistral and most others
    'input token count.{0,40}exceeds', // Google
    'maximum (prompt|allowed input) length', // xAI
    'reduce the length of the messages', // Groq
    'too many (input |prompt )?tokens',
    '(exceeded model token|prompt token count.{0,40}exceeds the) limit',
    'input tokens exceed',
    'range of input length',
    'string_above_max_length',
    'request_too_large',
  ].join('|'),
  'i',
);

/** How providers reject the id or the signature of an earlier reply, after it has expired or the account has changed. */
const STALE_DATA_PATTERN = new RegExp(
  [
    'item with id .{0,100} not found', // OpenAI
    'encrypted.content.{0,100}(not be|invalid)|invalid.{0,3}encrypted.content', // OpenAI, Anthropic
    'invalid .?signature.? in .?thinking', // Anthropic
    '(corrupted|invalid) thought.signature|thought.signature is not valid', // Google
  ].join('|'),
  'i',
);

export function isRetryable(error: unknown): boolean {
  return (error as ProviderError)?.isRetryable === true;
}

/** Returns the delay in milliseconds that the provider requested, if it did. */
export function getRetryAfter(error: unknown): number | undefined {
  const headers = (error as ProviderError)?.responseHeaders;
  const delayMs = parseFloat(headers?.['retry-after-ms'] ?? '');
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : parseRetryAfter(headers?.['retry-after']);
}

/** True if the provider says that the request is too long for the model. */
export function isContextOverflow(error: unknown): boolean {
  const { statusCode, responseBody = '', cause } = (error as ProviderError) ?? {};
  // A rate limit may also speak of too many tokens.
  if (statusCode === 429) return false;
  const code = (cause as { code?: unknown } | undefined)?.code;
  const text = `${errorMessage(error)} ${responseBody} ${typeof code === 'string' ? code : ''}`;
  return statusCode === 413 || OVERFLOW_PATTERN.test(text);
}

/** True if the provider says that it no longer accepts its own data in an earlier reply. */
export function isStaleProviderData(error: unknown): boolean {
  return STALE_DATA_PATTERN.test(errorMessage(error));
}

/** True if the provider's API, or its package, has rejected something in the request. */
export function isInvalidRequest(error: unknown): boolean {
  const { statusCode = 0, name } = (error as ProviderError) ?? {};
  return [400, 415, 422].includes(statusCode) || name === 'AI_UnsupportedFunctionalityError';
}

/** An error chunk is often the provider's raw body, whose `code` would otherwise be exported as the error's type. */
export function toStreamError(cause: unknown): Error {
  if (cause instanceof Error) return cause;
  const fields = Object(cause) as Record<string, unknown>;
  const statusCode = [fields.statusCode, fields.status, fields.code]
    .map(Number)
    .find((code) => code >= 400 && code < 600);
  const isTransient = statusCode !== undefined && ([408, 409, 429].includes(statusCode) || statusCode >= 500);
  const message = `The provider ended its stream with an error: ${errorMessage(cause)}`;
  const error = new SpanloomError('provider_error', message, { cause, quotesData: true });
  return Object.assign(error, { statusCode, isRetryable: fields.isRetryable ?? isTransient });
}
