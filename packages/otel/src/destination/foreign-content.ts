import type { Attributes } from '@opentelemetry/api';
import { cutJson, cutText, toJson, type Masker } from '@spanloom/redaction';
import { ABSENT_WHEN_HIDDEN, HIDDEN, MAX_ATTRIBUTE_BYTES, NEWEST_LAST_CONTENT } from '@spanloom/semconv';
import type { ContentPolicy } from '@spanloom/sink';
import type { ForeignData } from '../sink/span-metadata.ts';
import { isContentEvent, isContentKey, isLlmKey } from './foreign-keys.ts';

/** True if `data` has a key or an event of the GenAI conventions, the AI SDK, OpenInference or OpenLLMetry. */
export function isFromLlmInstrumentation({ attributes, events }: ForeignData): boolean {
  const hasLlmKey = (each: Attributes = {}): boolean => Object.keys(each).some(isLlmKey);
  return hasLlmKey(attributes) || events.some((event) => isContentEvent(event.name) || hasLlmKey(event.attributes));
}

/** Applies `policy` to the known content attributes and events of `data`, and to its error text. */
export function applyPolicyToForeignData(data: ForeignData, policy: ContentPolicy, masker: Masker): ForeignData {
  function filterAttributes(attributes: Attributes, eventName?: string): Attributes {
    const filtered: Attributes = {};
    for (const [key, value] of Object.entries(attributes)) {
      const visible = isContentKey(key, eventName) ? getVisibleValue(key, value, policy, masker) : value;
      if (visible !== undefined) filtered[key] = visible;
      else if (value !== undefined && !ABSENT_WHEN_HIDDEN.has(key)) filtered[key] = HIDDEN;
    }
    return filtered;
  }

  const { code, message } = data.status;
  const visibleMessage = message && (getVisibleValue('', message, policy, masker) as string | undefined);
  return {
    attributes: filterAttributes(data.attributes),
    events: data.events.map((event) => ({
      ...event,
      attributes: filterAttributes(event.attributes ?? {}, event.name),
    })),
    status: visibleMessage ? { code, message: visibleMessage } : { code },
  };
}

/** Returns `undefined` if the value is hidden, which it also is when a masking rule fails. */
function getVisibleValue(key: string, value: unknown, policy: ContentPolicy, masker: Masker): Attributes[string] {
  if (policy === 'hidden') return undefined;
  const options = { maxBytes: MAX_ATTRIBUTE_BYTES, keep: NEWEST_LAST_CONTENT.has(key) ? 'last' : 'first' } as const;
  if (policy === 'full') return typeof value === 'string' ? cutJson(value, options) : (value as Attributes[string]);

  // The key of a header or a context value may be all that marks it as a secret.
  if (masker.hides(key.slice(key.lastIndexOf('.') + 1), value)) return '[REDACTED]';
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) {
    const items = value.map((item) => getVisibleValue('', item, policy, masker));
    return items.includes(undefined) ? undefined : (items as string[]);
  }
  const structured = typeof value === 'string' ? parseStructuredJson(value) : value;
  if (structured !== undefined) return toJson(structured, { ...options, mask: masker });
  const text = masker.text(String(value));
  return text === undefined ? undefined : cutText(text, MAX_ATTRIBUTE_BYTES);
}

/** Returns the object or array that `text` holds, so that it is still valid JSON after masking and truncation. */
function parseStructuredJson(text: string): unknown {
  try {
    return text.startsWith('{') || text.startsWith('[') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
