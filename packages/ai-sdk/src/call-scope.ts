import { Attr } from '@spanloom/semconv';
import { errorType, guard, isSafeToShow, SpanloomError } from '@spanloom/sink';
import type { Attributes, AttributeValue, Span, SpanSpec, TelemetrySink } from '@spanloom/sink';
import { endSpanWithError, withoutUrlSecrets, type PriceSource } from '@spanloom/sink/genai';
import type { Interruption } from './interruption.ts';
import { reportCallStart } from './trace-ids.ts';

/** The fields that the start events of all AI SDK functions have. */
export interface StartEvent {
  readonly callId: string;
  readonly operationId: string;
  readonly provider: string;
  readonly modelId: string;
  readonly functionId?: string | undefined;
  readonly recordInputs?: boolean | undefined;
  readonly recordOutputs?: boolean | undefined;
  /** Only the keys that `includeRuntimeContext` names. */
  readonly runtimeContext?: Readonly<Record<string, unknown>> | undefined;
}

/** On the paths of every call, attributes are assigned, because a literal with computed keys is several times slower. */
export type MutableAttributes = Record<string, AttributeValue | undefined>;

const UNRECORDED_MESSAGE = 'The message is not recorded, because "recordInputs" or "recordOutputs" is false.';

const STANDARD_CONTEXT_KEYS: ReadonlyMap<string, string> = new Map([
  ['sessionId', Attr.sessionId],
  ['userId', Attr.userId],
]);

/** What all the spans of one AI SDK call share: the sink, the parent, the attributes and the recording options. */
export class CallScope {
  readonly telemetry: TelemetrySink;
  readonly prices: PriceSource | undefined;
  readonly recordsInputs: boolean;
  readonly recordsOutputs: boolean;
  /** Tool calls and errors may contain both inputs and outputs, so they are recorded only if this is true. */
  readonly recordsAll: boolean;
  readonly #sink: TelemetrySink;
  readonly #sharedAttributes: Attributes | undefined;
  #rootSpan: Span | undefined;
  #agentName: AttributeValue | undefined;

  constructor(telemetry: TelemetrySink, prices: PriceSource | undefined, event: StartEvent) {
    this.telemetry = telemetry;
    this.prices = prices;
    this.recordsInputs = event.recordInputs !== false;
    this.recordsOutputs = event.recordOutputs !== false;
    this.recordsAll = this.recordsInputs && this.recordsOutputs;
    this.#sink = guard(telemetry);
    this.#sharedAttributes = toSharedAttributes(event.runtimeContext);
  }

  /** The call's first span starts under the active span, and all others under that first one. `attributes` is modified. */
  startSpan({ operation, target, kind, attributes, content, maxContent }: SpanSpec): Span {
    const shared = this.#sharedAttributes;
    // Weave adds to an agent's totals only the spans that have its name.
    if (this.#agentName !== undefined) (attributes as MutableAttributes)[Attr.agentName] = this.#agentName;
    const span = this.#sink.start({
      operation,
      target,
      kind,
      parent: this.#rootSpan?.ref,
      attributes: shared ? { ...shared, ...attributes } : attributes,
      shared,
      content: this.recordsInputs ? content : undefined,
      maxContent: this.recordsInputs || this.recordsOutputs ? maxContent : 'hidden',
    });
    if (!this.#rootSpan) {
      this.#rootSpan = span;
      this.#agentName = attributes?.[Attr.agentName];
      reportCallStart(span.ref);
    }
    return span;
  }

  endSpan(span: Span, interruption: Interruption | undefined): void {
    if (!interruption) return span.end();
    const { error, isCancelled } = interruption;
    endSpanWithError(span, isCancelled ? undefined : this.toRecordedError(error), isCancelled);
  }

  /** Returns `error`, or a substitute of the same type without the text that must not be recorded. */
  toRecordedError(error: unknown): unknown {
    if (this.recordsAll || isSafeToShow(error)) return withoutUrlSecrets(error);
    return Object.assign(new SpanloomError(errorType(error), UNRECORDED_MESSAGE), { stack: undefined });
  }
}

function toSharedAttributes(runtimeContext: StartEvent['runtimeContext']): Attributes | undefined {
  let attributes: Record<string, AttributeValue> | undefined;
  for (const key in runtimeContext) {
    const value = runtimeContext[key];
    if (!isAttributeValue(value)) continue;
    const standardKey = STANDARD_CONTEXT_KEYS.get(key);
    (attributes ??= {})[standardKey ?? key] = standardKey ? String(value) : value;
  }
  if (attributes?.[Attr.sessionId]) attributes[Attr.conversationId] = attributes[Attr.sessionId]!;
  return attributes;
}

const isPrimitive = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';

function isAttributeValue(value: unknown): value is AttributeValue {
  return Array.isArray(value) ? value.every(isPrimitive) : isPrimitive(value);
}
