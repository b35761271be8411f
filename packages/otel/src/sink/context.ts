import { context, createContextKey, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import type { Context, ContextManager, Span } from '@opentelemetry/api';
import { logWarning } from '@spanloom/sink/util';
import { getMetadata, type SpanMetadata } from './span-metadata.ts';
import { toSpanRef, type ParentInfo } from './span-ref.ts';

/** Holds the metadata of the nearest Spanloom span, which an active foreign span would otherwise shadow. */
const ENCLOSING_SPAN = createContextKey('spanloom enclosing span');

const NO_CONTEXT_MANAGER =
  "no OpenTelemetry context manager is registered, so spans that your handlers start will not nest under Spanloom's. Call register() on your tracer provider.";

/** Reads and sets the active context. */
export interface ContextAccessor {
  getActive(): Context;
  runWith<T>(activeContext: Context, callback: () => T): T;
}

/**
 * A context whose `setValue` adds a layer, where the API's copies a `Map` and creates three closures. It has one layer
 * for each distinct key, so its depth is bounded however often a span is set.
 */
export class LayeredContext implements Context {
  readonly #parent: Context;
  readonly #key: symbol | undefined;
  readonly #value: unknown;

  constructor(parent: Context, key?: symbol, value?: unknown) {
    this.#parent = parent;
    this.#key = key;
    this.#value = value;
  }

  getValue(key: symbol): unknown {
    return key === this.#key ? this.#value : this.#parent.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    return new LayeredContext(this.#removeLayer(key), key, value);
  }

  deleteValue(key: symbol): Context {
    return this.setValue(key, undefined);
  }

  #removeLayer(key: symbol): Context {
    if (key === this.#key) return this.#parent;
    const parent = #key in this.#parent ? this.#parent.#removeLayer(key) : this.#parent;
    return parent === this.#parent ? this : new LayeredContext(parent, this.#key, this.#value);
  }
}

const PRIVATE_ROOT_CONTEXT = new LayeredContext(ROOT_CONTEXT);

/** Reads and writes OpenTelemetry's global context. */
export function createGlobalContextAccessor(): ContextAccessor {
  let isChecked = false;
  return {
    getActive: () => context.active(),
    runWith(activeContext, callback) {
      if (!isChecked && !context.with(activeContext, () => trace.getActiveSpan())) logWarning(NO_CONTEXT_MANAGER);
      isChecked = true;
      return context.with(activeContext, callback);
    },
  };
}

/** Keeps the context in `manager`. The globally active span is read as a root's parent, but is never replaced. */
export function createPrivateContextAccessor(manager: ContextManager): ContextAccessor {
  return {
    getActive() {
      const privateContext = manager.active();
      // Not compared with ROOT_CONTEXT, because each copy of the API has its own.
      if (trace.getSpan(privateContext)) return privateContext;
      const globalSpan = trace.getSpanContext(context.active());
      return globalSpan ? trace.setSpanContext(PRIVATE_ROOT_CONTEXT, globalSpan) : PRIVATE_ROOT_CONTEXT;
    },
    runWith: (activeContext, callback) => manager.with(activeContext, callback),
  };
}

export function getEnclosingSpan(activeContext: Context): SpanMetadata | undefined {
  return activeContext.getValue(ENCLOSING_SPAN) as SpanMetadata | undefined;
}

export function setActiveSpan(outerContext: Context, sdkSpan: Span, metadata: SpanMetadata): Context {
  const innerContext = trace.setSpan(outerContext, sdkSpan);
  const affectsDescendants = metadata.sharedAttributes ?? metadata.ref.maxContent ?? getEnclosingSpan(outerContext);
  return affectsDescendants ? innerContext.setValue(ENCLOSING_SPAN, metadata) : innerContext;
}

/** Returns the parent of a span that starts in `activeContext`. */
export function getActiveParent(activeContext: Context): ParentInfo {
  const span = trace.getSpan(activeContext);
  const metadata = getMetadata(span);
  if (metadata) return { parent: metadata.ref };
  if (!span || !trace.isSpanContextValid(span.spanContext())) return {};
  return { parent: { ...toSpanRef(span.spanContext()), outside: true }, detached: true };
}
