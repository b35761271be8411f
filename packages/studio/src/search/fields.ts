// The texts in which a search looks.
import { Attr, HIDDEN } from '@spanloom/semconv';
import { isMessageKey } from '../trace/messages.ts';
import type { Attributes, LogRecord, RunSummary, SpanRecord, Value } from '../trace/types.ts';
import { parseContent } from '../trace/values.ts';

/** Called with each text, and the name of the field that contains it. */
export type FieldVisitor = (field: string, text: string) => void;

/** Values that the engine generates for every span, and a definition, which also names the steps that did not run. */
const UNINDEXED_KEYS: ReadonlySet<string> = new Set([
  Attr.workflowDefinition,
  Attr.workflowDefinitionHash,
  Attr.workflowSignature,
  Attr.step,
  Attr.itemId,
  Attr.messagePayloadType,
  Attr.edgeDelivered,
  Attr.scoreId,
]);

const MAX_JSON_DEPTH = 64;
const SHORT_ID_LENGTH = 8;

const LOOKS_LIKE_JSON = /^\s*(?:"|\[\s*["[{]|\{\s*")/;
const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
const LONG_NUMBER = /\d{16,}/g;

/** Visits the strings and numbers in `value`. JSON text is decoded, so that a text is found as it was written. */
function visitValue(value: Value | undefined, field: string, visit: FieldVisitor, depth = 0): void {
  if (value === null || value === undefined || value === HIDDEN || depth > MAX_JSON_DEPTH) return;
  if (typeof value === 'string') {
    const parsed = parseContent(value);
    // JSON that its exporter truncated does not parse.
    if (parsed === value) return visit(field, LOOKS_LIKE_JSON.test(value) ? unescapeJson(value) : value);
    // Parsing rounds these.
    if (typeof parsed === 'object') for (const digits of value.match(LONG_NUMBER) ?? []) visit(field, digits);
    return visitValue(parsed, field, visit, depth + 1);
  }
  if (typeof value !== 'object') return visit(field, String(value));
  const hasUserKeys = !Array.isArray(value) && !isMessageKey(field);
  for (const [key, item] of Object.entries(value)) {
    if (hasUserKeys) visit(field, key);
    visitValue(item, field, visit, depth + 1);
  }
}

const unescapeJson = (text: string): string =>
  text.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);

function visitAttributes(attributes: Attributes, visit: FieldVisitor): void {
  for (const key in attributes) if (!UNINDEXED_KEYS.has(key)) visitValue(attributes[key], key, visit);
}

export function visitSpanFields({ name, statusMessage, attributes, events }: SpanRecord, visit: FieldVisitor): void {
  visit('name', name);
  visitAttributes(attributes, visit);
  if (statusMessage) visit('status', statusMessage);
  for (const event of events) {
    visit('event', event.name);
    visitAttributes(event.attributes, visit);
  }
}

export function visitLogFields({ name, body, attributes }: LogRecord, visit: FieldVisitor): void {
  visitValue(body, 'log', visit);
  if (name) visit('log', name);
  visitAttributes(attributes, visit);
}

/** The list shows the start of an id, so that is a text too. */
export function visitRunFields({ traceId, runId, outcome, service }: RunSummary, visit: FieldVisitor): void {
  for (const id of [traceId, traceId.slice(0, SHORT_ID_LENGTH)]) visit('trace id', id);
  if (runId && /^[\da-f-]{32,36}$/.test(runId)) visit('run id', runId.slice(0, SHORT_ID_LENGTH));
  visit('outcome', outcome);
  if (service) visit('service', service);
}
