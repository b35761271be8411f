import type { Attributes, Link } from '@opentelemetry/api';
import { createMasker, type Masker } from '@spanloom/redaction';
import { Attr, MAX_ATTRIBUTE_BYTES } from '@spanloom/semconv';
import { tighter } from '@spanloom/sink';
import type { ContentPolicy, Destination, DestinationOptions, SpanData } from '@spanloom/sink';
import { hasOnlyShortPrimitives, sanitizeAttributes } from '../sink/attributes.ts';
import { toMilliseconds } from '../sink/clock.ts';
import { applyContentPolicy, type CaptureRequirements } from '../sink/content.ts';
import type { TimedEvent } from '../sink/sdk-types.ts';
import {
  getErrorStatus,
  toTimedEvent,
  type FinishedSpan,
  type ForeignData,
  type SpanMetadata,
} from '../sink/span-metadata.ts';
import { isSampled, toSpanContext, type ExtendedSpanRef } from '../sink/span-ref.ts';
import { estimateSpanBytes, getCopyContext, truncateAttributes, type SpanCopy } from './copies.ts';
import { applyPolicyToForeignData, isFromLlmInstrumentation } from './foreign-content.ts';
import { ReplyIndex } from './reply-index.ts';
import { createResourceAdapter } from './resource.ts';
import { SpanFilter } from './span-filter.ts';

/** Enough for a join of 10,000 sources. Further links are counted in `droppedLinksCount`. */
const MAX_LINKS = 16_384;

/** What all the views of one telemetry share. `content` and `omit` apply where a destination sets none. */
export interface ViewSettings extends DestinationOptions {
  /** The SDK resource of log records and metrics. A span has its own. */
  readonly resource?: unknown;
  /** A limit on span attributes that is lower than `MAX_ATTRIBUTE_BYTES`. */
  readonly maxAttributeBytes?: number | undefined;
  /** Masks the content of other instrumentation outside a run. Inside one, the sink's masker does. */
  readonly masker?: Masker | undefined;
}

/** Creates one destination's copy of each span: omission, content policy, adapter, then size limits. */
export class DestinationView implements CaptureRequirements {
  readonly contentPolicy: ContentPolicy;
  readonly omittedOperations: ReadonlySet<string>;
  readonly needsTraceInfo: boolean;
  readonly resource: unknown;
  readonly filter: SpanFilter;
  readonly #destination: Partial<Destination>;
  readonly #adaptResource: (resource: unknown) => unknown;
  readonly #maxAttributeBytes: number | undefined;
  readonly #masker: Masker;
  readonly #replies: ReplyIndex | undefined;

  constructor(destination: Partial<Destination>, settings: ViewSettings = {}) {
    this.contentPolicy = destination.content ?? settings.content ?? 'hidden';
    this.omittedOperations = new Set(
      destination.omit ?? [...(settings.omit ?? []), ...(destination.defaultOmit ?? [])],
    );
    this.needsTraceInfo = destination.adapt !== undefined;
    this.#destination = destination;
    this.#masker = settings.masker ?? createMasker();
    this.#replies = destination.detectsRepeatedReplies ? new ReplyIndex() : undefined;
    this.filter = new SpanFilter(this.omittedOperations, destination.runsOnly ?? false);
    this.#adaptResource = createResourceAdapter(destination);
    this.#maxAttributeBytes = settings.maxAttributeBytes;
    this.resource = settings.resource && this.#adaptResource(settings.resource);
  }

  /** Returns `undefined` if the destination omits the span. */
  copySpan(finished: FinishedSpan): SpanCopy | undefined {
    const { fields, metadata } = finished;
    if (this.filter.isOmitted(metadata)) return undefined;
    const policy = tighter(this.contentPolicy, metadata.ref.maxContent);
    const { parent, detached } = this.filter.findExportedParent(metadata);
    // A parent that its own sampler dropped is never exported, so the span becomes a root instead of an orphan.
    const isParentExported = parent !== undefined && (isSampled(parent) || !(detached || finished.isSampled));
    const hasParent = isParentExported && !this.#becomesRoot(metadata);
    const foreign = this.#getForeignData(finished, policy);
    // In a host's provider the SDK span has a copy of `metadata.links`, which the SDK may have truncated.
    const links = metadata.links && this.filter.redirectLinks(metadata.links);

    const copy: SpanCopy = {
      name: fields.name,
      kind: fields.kind,
      context: toSpanContext(metadata.ref),
      spanContext: getCopyContext,
      parentSpanContext: hasParent ? toSpanContext(parent, detached) : undefined,
      startTime: fields.startTime,
      endTime: fields.endTime,
      status: metadata.isFailed ? getErrorStatus(metadata, policy) : foreign.status,
      attributes: getVisibleAttributes(metadata, foreign, policy),
      links: links
        ? (links.length > MAX_LINKS ? links.slice(0, MAX_LINKS) : links).map(toLink)
        : this.#adaptKeys(fields.links),
      events: this.#adaptKeys(getVisibleEvents(metadata, foreign, policy)),
      resource: this.#adaptResource(fields.resource),
      instrumentationScope: fields.instrumentationScope,
      droppedAttributesCount: fields.droppedAttributesCount,
      droppedEventsCount: fields.droppedEventsCount + (metadata.droppedEventCount ?? 0),
      droppedLinksCount: links ? Math.max(0, links.length - MAX_LINKS) : fields.droppedLinksCount,
      isLocalRoot: parent === undefined || detached === true,
      bytes: 0,
    };
    if (this.#destination.adapt) this.#adaptCopy(copy, finished, policy);
    if (this.#maxAttributeBytes) copy.attributes = truncateAttributes(copy.attributes, this.#maxAttributeBytes);
    copy.bytes = estimateSpanBytes(copy);
    return copy;
  }

  #becomesRoot({ attributes, parent }: SpanMetadata): boolean {
    const isResumed = this.#destination.resumedRunsAsRoots === true && attributes?.[Attr.runResumed] === true;
    return isResumed && !parent?.trace?.isInStep;
  }

  /** Returns what was written to the SDK span through the API. Only spans unrelated to LLMs are left as they are. */
  #getForeignData({ fields, metadata }: FinishedSpan, policy: ContentPolicy): ForeignData {
    const data = metadata.foreignData ?? fields;
    const isEmpty = data.events.length === 0 && !data.status.message && !hasKeys(data.attributes);
    if (isEmpty || (metadata.operation === undefined && !isFromLlmInstrumentation(data))) return data;
    return applyPolicyToForeignData(data, policy, metadata.masker ?? this.#masker);
  }

  #adaptCopy(copy: SpanCopy, { metadata, isFailed }: FinishedSpan, policy: ContentPolicy): void {
    const { ref, operation, parent } = metadata;
    // Other destinations' copies may share the object.
    const attributes = { ...copy.attributes } as SpanData['attributes'];
    try {
      const span: SpanData = {
        name: copy.name,
        traceId: ref.traceId,
        traceName: ref.trace?.name,
        operation,
        attributes,
        isRoot: copy.parentSpanContext === undefined,
        isInStep: parent?.trace?.isInStep === true,
        repeatsReply: this.#replies?.addSpan(ref.traceId, operation, attributes),
        startTime: toMilliseconds(copy.startTime),
        endTime: toMilliseconds(copy.endTime),
        failed: isFailed,
        content: policy,
      };
      const adapted = this.#destination.adapt!(span);
      if (adapted) copy.attributes = truncateAttributes(adapted, MAX_ATTRIBUTE_BYTES);
      copy.name = this.#destination.adaptName?.(span) ?? copy.name;
    } catch {
      // The span is sent with its standard attributes.
    }
  }

  #adaptKeys<T extends { readonly attributes?: Attributes }>(items: T[]): T[] {
    const { adaptKeys } = this.#destination;
    if (!adaptKeys) return items;
    return items.map((item) =>
      item.attributes ? { ...item, attributes: adaptKeys(item.attributes as SpanData['attributes']) } : item,
    );
  }
}

function getVisibleAttributes(
  { attributes, sharedAttributes, content }: SpanMetadata,
  foreign: ForeignData,
  policy: ContentPolicy,
): Attributes {
  if (!attributes) return sanitizeAttributes({ ...sharedAttributes, ...foreign.attributes });
  const merged = hasKeys(foreign.attributes) ? { ...foreign.attributes, ...attributes } : attributes;
  if (!content && hasOnlyShortPrimitives(merged)) return merged;
  // Content was truncated when it was captured.
  return applyContentPolicy(sanitizeAttributes(merged), content, policy);
}

function getVisibleEvents({ events }: SpanMetadata, foreign: ForeignData, policy: ContentPolicy): TimedEvent[] {
  return events ? [...foreign.events, ...events.map((event) => toTimedEvent(event, policy))] : foreign.events;
}

function hasKeys(object: object): boolean {
  for (const _ in object) return true;
  return false;
}

function toLink(ref: ExtendedSpanRef): Link {
  return { context: toSpanContext(ref) };
}
