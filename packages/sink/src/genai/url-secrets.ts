import { errorMessage, errorType } from '../describe-error.ts';

const URL_PATTERN = /\b(?:https?|wss?):\/\/[^\s"'<>]+/g;
const MAX_CAUSE_DEPTH = 8;

function truncateUrls(text: string, truncatesAll = false): string {
  return text.replace(URL_PATTERN, (url) =>
    truncatesAll || /[?@]/.test(url) ? (URL.parse(url)?.origin ?? 'a URL') : url,
  );
}

/** Like `removeUrlSecrets`, but leaves `error` unchanged. The result is for `span.end`, and is not thrown. */
export function withoutUrlSecrets(error: unknown): unknown {
  const originalMessage = errorMessage(error);
  const message = truncateUrls(originalMessage);
  if (message === originalMessage) return error;
  const stack = error instanceof Error ? truncateUrls(String(error.stack)) : undefined;
  return Object.assign(new Error(message), { code: errorType(error), stack });
}

/**
 * A base URL may contain a key in its query or user info, and providers copy the URL into their errors. This truncates
 * each such URL to its origin, in place, so that the error keeps its class.
 */
export function removeUrlSecrets<T>(error: T): T {
  let current: unknown = error;
  for (let depth = 0; depth < MAX_CAUSE_DEPTH && current instanceof Error; depth++, current = current.cause) {
    for (const field of ['message', 'stack', 'url', 'input']) {
      const text: unknown = Reflect.get(current, field);
      if (typeof text !== 'string') continue;
      const value = truncateUrls(text, field === 'url');
      if (value !== text) Reflect.defineProperty(current, field, { value });
    }
  }
  return error;
}
