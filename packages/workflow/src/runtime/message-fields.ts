import type { Fields } from '@spanloom/sink';
import { createContent } from '@spanloom/sink/util';

/** Returns the class name, or else the JavaScript type. It reads the prototype, so that data cannot set the result. */
export function getMessageType(message: unknown): string {
  if (message === null) return 'null';
  if (typeof message !== 'object') return typeof message;
  try {
    const prototype: unknown = Object.getPrototypeOf(message);
    if (prototype === Object.prototype || prototype === null) return 'Object';
    const { constructor } = prototype as { constructor?: unknown };
    return (typeof constructor === 'function' && constructor.name) || 'Object';
  } catch {
    return 'object';
  }
}

/** Returns the type that the message has as JSON. */
export function getPayloadType(message: unknown): string {
  const type = typeof message;
  if (type === 'string' || type === 'number' || type === 'boolean') return type;
  if (type === 'bigint') return 'number';
  if (type !== 'object' || message === null) return 'null';
  try {
    return Array.isArray(message) ? 'array' : 'object';
  } catch {
    return 'object';
  }
}

/** Wraps `value` as the content of one attribute, which is omitted if `value` is `undefined`. */
export function toContent(key: string, value: unknown): Fields['content'] {
  return value === undefined ? undefined : createContent(key, () => value);
}
