import { SpanStatusCode, trace, type Context, type Span } from '@opentelemetry/api';
import type { Masker } from '@spanloom/redaction';
import { Attr, OTHER_ERROR, SCOPE_NAME } from '@spanloom/semconv';
import { tighter, type Attributes } from '@spanloom/sink';
import { getActiveParent, getEnclosingSpan } from './context.ts';
import type { OpenSpan } from './open-spans.ts';
import type { ReadableSpan } from './sdk-types.ts';
import { getMetadata, type SpanMetadata } from './span-metadata.ts';
import { toSpanRef, type ExtendedSpanRef } from './span-ref.ts';

/** The metadata of a span that the application or other instrumentation started in the same provider. */
export class ForeignSpan implements SpanMetadata, OpenSpan {
  readonly ref: ExtendedSpanRef;
  readonly parent: ExtendedSpanRef | undefined;
  readonly detached: boolean | undefined;
  readonly sharedAttributes: Attributes | undefined;
  readonly masker: Masker | undefined;
  readonly #sdkSpan: Span;

  /** `activeContext` supplies the run's attributes and content limit if `parentContext` was built from scratch. */
  constructor(sdkSpan: Span & ReadableSpan, parentContext: Context, activeContext: Context) {
    ({ parent: this.parent, detached: this.detached } = getActiveParent(parentContext));
    this.#sdkSpan = sdkSpan;
    const parent = getMetadata(trace.getSpan(parentContext));
    // A parent that is known has inherited from its own run, which need not be the active one.
    const enclosing = getEnclosingSpan(parentContext) ?? (parent ? undefined : getEnclosingSpan(activeContext));
    const maxContent = tighter(parent?.ref.maxContent, enclosing?.ref.maxContent);
    this.sharedAttributes = parent?.sharedAttributes ?? enclosing?.sharedAttributes;
    this.masker = parent?.masker ?? enclosing?.masker;
    this.ref = toSpanRef(sdkSpan.spanContext());
    if (maxContent) this.ref.maxContent = maxContent;
    const isInRun = this.parent !== undefined && !this.parent.outside;
    if (!isInRun && sdkSpan.instrumentationScope.name !== SCOPE_NAME) this.ref.outside = true;
    else this.ref.trace = this.parent?.trace ?? { name: sdkSpan.name };
  }

  forceEnd(): void {
    this.#sdkSpan.setAttribute(Attr.errorType, OTHER_ERROR).setStatus({ code: SpanStatusCode.ERROR }).end();
  }
}
