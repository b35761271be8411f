import { Attr, DeliveryStatus, Operation, SpanEvent } from '@spanloom/semconv';
import type { DeciderKind } from '@spanloom/sink/routing';
import { CONTENT_KEYS, COST_KEYS, ERROR_MESSAGE_KEYS, ERROR_TYPE_KEYS, INPUT_TOKEN_KEYS } from './conventions.ts';
import {
  OUTPUT_TOKEN_KEYS,
  ROLES_BY_ATTRIBUTE,
  ROLES_BY_OPERATION,
  ROLES_BY_SPAN_KIND,
  SPAN_KIND_KEYS,
  SUBJECT_KEYS,
} from './conventions.ts';
import { extractPreview } from './preview.ts';
import { isRun } from './tree.ts';
import type { Attributes, Role, Routing, Span, SpanRecord, Value } from './types.ts';
import { asNonNegative, asString, asStrings, isHidden, readFirst } from './values.ts';

/** Agent Framework for Python's spelling of `DeliveryStatus.conditionFalse`. */
const PYTHON_CONDITION_FALSE = 'dropped condition evaluated to false';

const MAX_ERROR_MESSAGE_LENGTH = 500;

const ALL_CONTENT_KEYS = [...Object.values(CONTENT_KEYS).flat(), Attr.inputMessages, Attr.outputMessages];

const asTrue = (value: Value | undefined): true | undefined => value === true || undefined;
const asVisibleString = (value: Value | undefined): string | undefined =>
  isHidden(value) ? undefined : asString(value);

/** Converts a span of any supported framework to a `Span`. */
export function normalizeSpan(record: SpanRecord, resource: Attributes): Span {
  const { attributes, name } = record;
  const spaceIndex = name.indexOf(' ');
  const roleByName = ROLES_BY_OPERATION.get(spaceIndex < 0 ? name : name.slice(0, spaceIndex));
  const role = roleByName ?? findRole(attributes);
  const startsWithOperation = roleByName ?? (role !== 'other' && Attr.operationName in attributes);
  const links = record.links.filter((link) => link.traceId === record.traceId).map((link) => link.id);
  const span: Span = {
    id: record.id,
    parent: record.parent,
    name,
    role,
    subject:
      readFirst(attributes, SUBJECT_KEYS[role] ?? [], asString) ??
      (startsWithOperation ? name.slice(spaceIndex + 1) : name),
    start: record.start,
    end: record.end,
    workflow: asString(attributes[Attr.workflowId]),
    outcome: record.isOpen ? 'running' : asString(attributes[Attr.outcome]),
    links: links.length > 0 ? links : undefined,
    served: record.kind === 'SERVER' || undefined,
    retries: countRetries(record) || undefined,
  };
  if (record.failed) addErrorFields(span, record);
  if (role === 'edge') span.routing = readRouting(record);
  else if (role !== 'send') {
    if (span.workflow) span.instance = asString(resource['service.instance.id']);
    if (readFirst(attributes, ALL_CONTENT_KEYS, asVisibleString)) span.hasContent = true;
    if (role === 'executor') addExecutorFields(span, record);
    if (role !== 'executor' || !span.parent) addRunFields(span, record, resource);
  }
  return span;
}

function findRole(attributes: Attributes): Role {
  const spanKind = readFirst(attributes, SPAN_KIND_KEYS, asString)?.toLowerCase();
  const role = ROLES_BY_OPERATION.get(asString(attributes[Attr.operationName])) ?? ROLES_BY_SPAN_KIND.get(spanKind);
  if (Attr.workflowSignature in attributes && Attr.runId in attributes) return 'workflow';
  return role ?? ROLES_BY_ATTRIBUTE.find(([key]) => key in attributes)?.[1] ?? 'other';
}

/** A span keeps only its newest events, so the number of the last attempt can exceed the number of `retry` events. */
function countRetries({ events }: SpanRecord): number {
  const retries = events.filter((event) => event.name === SpanEvent.retry);
  return Math.max(retries.length, asNonNegative(retries.at(-1)?.attributes[Attr.retryAttempt]) ?? 0);
}

/** Returns the message of the error with which a span ended, unless it is hidden. */
export function findErrorMessage(record: SpanRecord): string | undefined {
  return findErrorField(record, ERROR_MESSAGE_KEYS) ?? asVisibleString(record.statusMessage);
}

function findErrorField({ attributes, events }: SpanRecord, keys: readonly string[]): string | undefined {
  const errorEvents = events.filter((event) => event.name !== SpanEvent.retry).toReversed();
  const sources = [attributes, ...errorEvents.map((event) => event.attributes)];
  return sources.map((source) => readFirst(source, keys, asVisibleString)).find(Boolean);
}

function addErrorFields(span: Span, record: SpanRecord): void {
  span.error = findErrorField(record, ERROR_TYPE_KEYS) ?? 'Error';
  span.errorMessage = findErrorMessage(record)?.slice(0, MAX_ERROR_MESSAGE_LENGTH).toWellFormed();
  span.errorPath = asStrings(record.attributes[Attr.errorPath]);
}

function readRouting({ attributes, events }: SpanRecord): Routing {
  const status = asString(attributes[Attr.edgeDeliveryStatus]);
  const mismatches = events.filter((event) => event.name === SpanEvent.typeMismatch);
  return {
    group: asString(attributes[Attr.edgeGroupId]),
    type: asString(attributes[Attr.edgeGroupType]),
    status: status === PYTHON_CONDITION_FALSE ? DeliveryStatus.conditionFalse : status,
    source: asString(attributes[Attr.messageSourceId]),
    target: asString(attributes[Attr.messageTargetId]),
    deliveredTo: asStrings(attributes[Attr.edgeDeliveredTo]),
    skipped: asStrings(attributes[Attr.edgeSkipped]),
    deciderKind: asString(attributes[Attr.edgeDeciderKind]) as DeciderKind | undefined,
    deciderName: asString(attributes[Attr.edgeDeciderName]),
    deciderIndex: asNonNegative(attributes[Attr.edgeDeciderIndex]),
    selected: asStrings(attributes[Attr.edgeSelected]),
    rejected: asStrings(attributes[Attr.edgeRejected] ?? mismatches.map((event) => event.attributes[Attr.executorId])),
  };
}

function addExecutorFields(span: Span, { attributes, links, traceId }: SpanRecord): void {
  span.executorType = asString(attributes[Attr.executorType]);
  span.sentNothing = asTrue(attributes[Attr.executorSentNothing]);
  span.hasNoInput = attributes[Attr.messageType] === 'undefined' || undefined;
  span.itemIndex = asNonNegative(attributes[Attr.itemIndex]);
  span.itemCount = asNonNegative(attributes[Attr.itemCount]);
  if (span.parent !== undefined || !(Attr.step in attributes)) return;
  span.itemId = asString(attributes[Attr.itemId]);
  span.batch = links.find((link) => link.traceId !== traceId);
}

function addRunFields(span: Span, record: SpanRecord, resource: Attributes): void {
  const { attributes, events } = record;
  span.runId = asString(attributes[Attr.runId]);
  const isResumed = attributes[Attr.runResumed] === true || attributes[Attr.runRecovered] === true;
  span.resumed = isResumed || record.name === Operation.workflowCancel || undefined;
  // A conversation id that equals the run id does not identify a session.
  const conversation = asString(attributes[Attr.conversationId]);
  span.session = asString(attributes[Attr.sessionId]) ?? (conversation === span.runId ? undefined : conversation);
  span.service = asString(resource['service.name']);
  span.inputTokens = readFirst(attributes, INPUT_TOKEN_KEYS, asNonNegative);
  span.outputTokens = readFirst(attributes, OUTPUT_TOKEN_KEYS, asNonNegative);
  if (span.inputTokens !== undefined && isEmbedding(attributes)) span.outputTokens ??= 0;
  span.tokensPartial = asTrue(attributes[Attr.usagePartial]);
  span.cost = readFirst(attributes, COST_KEYS, asNonNegative);
  if (isRun(span) || !span.parent) span.preview = extractPreview(record);
  span.signature = asString(attributes[Attr.workflowSignature]);
  span.definitionHash = asString(attributes[Attr.workflowDefinitionHash]);
  span.why = events.map((event) => asString(event.attributes[Attr.why])).find(Boolean);
}

const isEmbedding = (attributes: Attributes): boolean =>
  /^embed/i.test(readFirst(attributes, [Attr.operationName, 'llm.request.type', ...SPAN_KIND_KEYS], asString) ?? '');
