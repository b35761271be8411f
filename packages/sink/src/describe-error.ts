import { isSafeToShow } from './errors.ts';
import type { Fields } from './sink.ts';

// A code is exported while content is hidden, so one that contains prose, an address or a URL is ignored.
const IDENTIFIER = /^[\w.-]{1,64}$/;

/** Returns the error's `code`, else its class name, else `_OTHER`. Never throws, and never includes the message. */
export function errorType(error: unknown): string {
  try {
    if (typeof error !== 'object' || error === null) return '_OTHER';
    if (error instanceof DOMException) return error.name;
    const { code } = error as { code?: unknown };
    if ((typeof code === 'string' || typeof code === 'number') && IDENTIFIER.test(String(code))) return String(code);
    const className: unknown = Object.getPrototypeOf(error)?.constructor?.name;
    return typeof className === 'string' && IDENTIFIER.test(className) ? className : '_OTHER';
  } catch {
    return '_OTHER';
  }
}

/** Returns the message of any thrown value, or the value as a string if it has none. Never throws. */
export function errorMessage(error: unknown): string {
  try {
    const message = (error as { message?: unknown } | null | undefined)?.message;
    return typeof message === 'string' ? message : String(error);
  } catch {
    return 'unreadable error';
  }
}

/** Returns the span fields `{prefix}.type` and `{prefix}.message`. The message is content unless the error is `safeToShow`. */
export function errorFields(error: unknown, prefix = 'error'): Fields {
  const type = { [`${prefix}.type`]: errorType(error) };
  return isSafeToShow(error)
    ? { attributes: { ...type, [`${prefix}.message`]: errorMessage(error) } }
    : { attributes: type, content: { [`${prefix}.message`]: () => errorMessage(error) } };
}
