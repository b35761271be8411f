import { cutText, toJson, type Masker } from '@spanloom/redaction';
import { ABSENT_WHEN_HIDDEN, Attr, HIDDEN, MAX_ATTRIBUTE_BYTES } from '@spanloom/semconv';
import { NEWEST_LAST_CONTENT, PLAIN_TEXT_CONTENT } from '@spanloom/semconv';
import { tighter, type ContentPolicy, type Fields } from '@spanloom/sink';

/** What one destination needs the sink to record. */
export interface CaptureRequirements {
  readonly contentPolicy: ContentPolicy;
  /** The refs of these operations record their parent, so that the destination can reparent their children. */
  readonly omittedOperations: ReadonlySet<string>;
  /** Refs carry a `TraceInfo`, for the destination's adapter. */
  readonly needsTraceInfo: boolean;
}

/** The forms in which one span's content is serialised. */
export interface ContentCaptureFlags {
  readonly full: boolean;
  readonly redacted: boolean;
}

/** One content attribute, in each form that some destination shows. */
export interface CapturedContent {
  readonly key: string;
  readonly full?: string | undefined;
  readonly redacted?: string | undefined;
  /** Its function returned `undefined`. */
  readonly isEmpty?: boolean;
}

const NO_MASKER = {};

/** The JSON of each frozen array of tool definitions, for each masker. */
const toolJsonCaches = new WeakMap<object, WeakMap<object, string | undefined>>();

/** Returns the forms that `destinations` show under `maxContentPolicy`, or `undefined` if all of them hide content. */
export function getCaptureFlags(
  destinations: readonly CaptureRequirements[],
  maxContentPolicy: ContentPolicy | undefined,
): ContentCaptureFlags | undefined {
  let full = false;
  let redacted = false;
  for (const { contentPolicy } of destinations) {
    const policy = tighter(contentPolicy, maxContentPolicy);
    full ||= policy === 'full';
    redacted ||= policy === 'redacted';
  }
  return full || redacted ? { full, redacted } : undefined;
}

/** Serialises `content` immediately, because the run may mutate the values later, and appends it to `captured`. */
export function captureContent(
  content: NonNullable<Fields['content']>,
  flags: ContentCaptureFlags | undefined,
  masker: Masker,
  captured?: CapturedContent[],
): CapturedContent[] | undefined {
  for (const key in content) {
    if (flags) (captured ??= []).push(captureValue(key, content[key]!, flags, masker));
    else if (!ABSENT_WHEN_HIDDEN.has(key)) (captured ??= []).push({ key });
  }
  return captured;
}

function captureValue(key: string, getValue: () => unknown, flags: ContentCaptureFlags, mask: Masker): CapturedContent {
  try {
    const value = getValue();
    if (value === undefined) return { key, isEmpty: true };
    const full = flags.full ? serializeValue(key, value, undefined) : undefined;
    return { key, full, redacted: flags.redacted ? serializeValue(key, value, mask) : undefined };
  } catch {
    return { key };
  }
}

function serializeValue(key: string, value: unknown, mask: Masker | undefined): string | undefined {
  if (typeof value === 'string' && PLAIN_TEXT_CONTENT.has(key)) {
    const text = mask ? mask.text(value) : value;
    return text === undefined ? undefined : cutText(text, MAX_ATTRIBUTE_BYTES);
  }
  if (key === Attr.toolDefinitions && Array.isArray(value) && Object.isFrozen(value)) {
    const cache = toolJsonCaches.getOrInsertComputed(mask ?? NO_MASKER, () => new WeakMap());
    const json = cache.get(value) ?? toJson(value, { maxBytes: MAX_ATTRIBUTE_BYTES, mask });
    cache.set(value, json);
    return json;
  }
  return toJson(value, { maxBytes: MAX_ATTRIBUTE_BYTES, keep: NEWEST_LAST_CONTENT.has(key) ? 'last' : 'first', mask });
}

/** Returns the text that `policy` shows, if any. */
export function getVisibleText(content: CapturedContent, policy: ContentPolicy): string | undefined {
  return policy === 'hidden' ? undefined : content[policy];
}

/** Writes `captured` into `attributes` as `policy` allows. Content that could not be read or masked is hidden. */
export function applyContentPolicy<Value>(
  attributes: Record<string, Value | string>,
  captured: readonly CapturedContent[] | undefined,
  policy: ContentPolicy,
): Record<string, Value | string> {
  for (const content of captured ?? []) {
    const { key, isEmpty } = content;
    const text = getVisibleText(content, policy) ?? (isEmpty || ABSENT_WHEN_HIDDEN.has(key) ? undefined : HIDDEN);
    if (text !== undefined) attributes[key] = text;
    else if (key in attributes) delete attributes[key];
  }
  return attributes;
}
