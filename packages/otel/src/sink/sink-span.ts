import type { MeasuredSpan, SpanMetrics } from '@spanloom/metrics';
import type { Masker } from '@spanloom/redaction';
import { Attr, Operation, OTHER_ERROR, RUN_OPERATIONS } from '@spanloom/semconv';
import { errorFields, errorType } from '@spanloom/sink';
import type { Attributes, EventFields, Fields, Span, SpanKind, SpanRef, SpanSpec } from '@spanloom/sink';
import { logWarning } from '@spanloom/sink/util';
import { sanitizeAttributes } from './attributes.ts';
import type { CarriedSpan, Carrier, CarrierFactory } from './carrier.ts';
import { getTime, syncWithWallClock } from './clock.ts';
import { captureContent, getCaptureFlags } from './content.ts';
import type { CapturedContent, ContentCaptureFlags } from './content.ts';
import { setActiveSpan, type ContextAccessor } from './context.ts';
import { RUNNING_AFTER_MS, type OpenSpan, type OpenSpans } from './open-spans.ts';
import { resolveParent, type ResolvedParent, type SuspendedState } from './resolve-parent.ts';
import { runAttributesByRef } from './score.ts';
import type { CapturedEvent, ForeignData, LogEntry } from './span-metadata.ts';
import { isSampled, type ExtendedSpanRef } from './span-ref.ts';
import { getTraceInfo } from './trace-info.ts';

const MAX_EVENTS = 128;

/** Runs, steps and tools, and the strategy between an agent and its steps. A session is not, because it waits for a user. */
const REPORTED_OPERATIONS: ReadonlySet<string> = new Set([
  ...RUN_OPERATIONS,
  Operation.executorProcess,
  Operation.strategy,
  Operation.node,
  Operation.subgraph,
  Operation.executeTool,
  Operation.mcpCallTool,
]);

/** What all the spans of one sink share. */
export interface SinkConfig {
  readonly createCarrier: CarrierFactory;
  getMetrics(): SpanMetrics | undefined;
  readonly contextAccessor: ContextAccessor;
  readonly masker: Masker;
  readonly onLog: ((entry: LogEntry) => void) | undefined;
  readonly openSpans?: OpenSpans | undefined;
}

const agentSessionRefs = new WeakSet<SpanRef>();

/** True for the span of an agent that is a step or a tool of another run. */
function isNestedAgent({ operation, parent }: SpanSpec): boolean {
  return operation === Operation.invokeAgent && parent !== undefined && !agentSessionRefs.has(parent);
}

/** A Spanloom span. It holds the span's data, and its `Carrier` supplies the ids and the sampling decision. */
export class SinkSpan implements Span, CarriedSpan, MeasuredSpan, OpenSpan {
  readonly ref: ExtendedSpanRef;
  readonly operation: string;
  readonly name: string;
  readonly kind: SpanKind;
  readonly startedAt: number;
  readonly parent: ExtendedSpanRef | undefined;
  readonly detached: boolean | undefined;
  readonly links: readonly ExtendedSpanRef[] | undefined;
  readonly sharedAttributes: Attributes | undefined;
  readonly isNested: boolean;
  attributes: Attributes;
  content: CapturedContent[] | undefined;
  events: CapturedEvent[] | undefined;
  foreignData: ForeignData | undefined;
  droppedEventCount = 0;
  isFailed = false;
  reportDueAt: number | undefined;

  readonly #config: SinkConfig;
  readonly #carrier: Carrier;
  readonly #captureFlags: ContentCaptureFlags | undefined;
  readonly #metrics: SpanMetrics | undefined;
  #isOpen = true;
  #isReported: true | undefined;

  constructor(spec: SpanSpec, config: SinkConfig) {
    const resolved = resolveParent(spec, config.contextAccessor, config.openSpans);
    const { inherited } = resolved;
    const suspended = spec.reopens as SuspendedState | undefined;
    if (!spec.parent) syncWithWallClock();
    const now = performance.now();
    this.#config = config;
    this.operation = spec.operation;
    this.name = spec.target === undefined ? spec.operation : `${spec.operation} ${spec.target}`;
    this.kind = spec.kind ?? 'internal';
    this.startedAt = suspended?.startedAt ?? getTime(now);
    this.events = suspended?.events?.slice();
    this.#isReported = suspended?.isReported;
    this.parent = resolved.parent;
    this.detached = resolved.detached;
    this.links = resolved.links;
    this.isNested = suspended ? suspended.isNested === true : isNestedAgent(spec);
    this.sharedAttributes = inherited ? { ...inherited, ...spec.shared } : spec.shared;
    this.attributes = inherited ? { ...inherited, ...spec.attributes } : (spec.attributes ?? {});

    const carrier = (this.#carrier = config.createCarrier(this, spec));
    this.ref = suspended?.ref ?? this.#extendRef(carrier, spec, resolved);
    if (carrier.isRecording) this.#captureFlags = getCaptureFlags(carrier.destinations, resolved.maxContentPolicy);
    if (spec.content) this.content = captureContent(spec.content, this.#captureFlags, config.masker);

    if (this.operation === Operation.createAgent) agentSessionRefs.add(this.ref);
    if (this.sharedAttributes && RUN_OPERATIONS.has(this.operation))
      runAttributesByRef.set(this.ref, this.sharedAttributes);
    if (config.onLog && !this.#isReported && isSampled(this.ref) && REPORTED_OPERATIONS.has(this.operation))
      this.reportDueAt = now + RUNNING_AFTER_MS;
    config.openSpans?.add(this);
    this.#metrics = config.getMetrics();
    if (!suspended) this.#metrics?.started(this);
  }

  get masker(): Masker {
    return this.#config.masker;
  }

  set({ attributes, content }: Fields): void {
    if (!this.#isOpen) return;
    if (attributes) {
      this.attributes = { ...this.attributes, ...attributes };
      this.#carrier.onAttributes?.(attributes);
    }
    if (content) this.content = captureContent(content, this.#captureFlags, this.#config.masker, this.content);
  }

  event(name: string, fields?: EventFields): void {
    const event: CapturedEvent = {
      name,
      time: getTime(),
      attributes: sanitizeAttributes(fields?.attributes ?? {}) as Attributes,
      content: fields?.content && captureContent(fields.content, this.#captureFlags, this.#config.masker),
    };
    // The newest events are kept, because they show how the span ended.
    if (this.#isOpen && (this.events ??= []).push(event) > MAX_EVENTS) {
      this.events.shift();
      this.droppedEventCount++;
    }
    if (fields?.level) this.#config.onLog?.({ ...event, level: fields.level, span: this });
  }

  run<T>(callback: () => T): T {
    const { contextAccessor } = this.#config;
    const activeContext = setActiveSpan(contextAccessor.getActive(), this.#carrier.getApiSpan(), this);
    return contextAccessor.runWith(activeContext, callback);
  }

  end(failure?: { readonly error: unknown }): void {
    if (!this.#isOpen) return;
    if (failure) {
      const { error } = failure;
      const { attributes, content } = errorFields(error);
      this.isFailed = true;
      this.set({ attributes, content: { ...content, [Attr.stacktrace]: () => (error as Error | undefined)?.stack } });
    }
    this.#close();
    const endedAt = Math.max(getTime(), this.startedAt);
    try {
      const failureType = this.isFailed ? String(this.attributes[Attr.errorType]) : undefined;
      this.#metrics?.ended(this, (endedAt - this.startedAt) / 1000, failureType);
    } finally {
      this.#carrier.end(endedAt);
    }
  }

  forceEnd(): void {
    this.isFailed = true;
    this.set({ attributes: { [Attr.errorType]: OTHER_ERROR } });
    this.end();
  }

  reportRunning(): void {
    const { attributes } = this;
    const event: CapturedEvent = { name: this.name, time: getTime(), attributes, content: undefined };
    this.reportDueAt = undefined;
    this.#isReported = true;
    try {
      this.#config.onLog?.({ ...event, level: 'debug', span: this, runningSince: this.startedAt });
    } catch (error) {
      // In a timer's callback, the error of a host's logger would terminate the process.
      logWarning(`the record of a running span could not be logged (${errorType(error)}).`);
    }
  }

  suspend(): SuspendedState | undefined {
    if (!this.#isOpen || !this.#carrier.canSuspend) return undefined;
    this.#close();
    const { ref, parent, detached, links } = this;
    const events = this.events?.map((event) => ({ ...event, content: undefined }));
    return {
      ref,
      parent,
      detached,
      links,
      startedAt: this.startedAt,
      events,
      isReported: this.#isReported,
      isNested: this.isNested || undefined,
    };
  }

  #close(): void {
    this.#isOpen = false;
    this.#config.openSpans?.delete(this);
  }

  #extendRef({ ref, destinations }: Carrier, spec: SpanSpec, resolved: ResolvedParent): ExtendedSpanRef {
    const { operation, parent, detached } = this;
    const { maxContentPolicy, inherited } = resolved;
    if (maxContentPolicy !== undefined && maxContentPolicy !== 'full') ref.maxContent = maxContentPolicy;
    if (inherited) ref.inherited = inherited;
    if (destinations.some(({ needsTraceInfo }) => needsTraceInfo)) ref.trace = getTraceInfo(spec, this.name, parent);
    const isOmitted = destinations.some(({ omittedOperations }) => omittedOperations.has(operation));
    if (isOmitted) ref.omitted = { operation, parent, detached };
    return ref;
  }
}
