import type { SpanRef } from '@spanloom/sink';
import { checkOption, createSharedStorage, is } from '@spanloom/sink/util';

/** What {@link withTraceIds} returns. `telemetry.score` accepts it as it is. */
export interface TracedResult<Result> {
  /** The callback's result. */
  readonly result: Result;
  /** `undefined` if the callback made no traced call. */
  readonly traceId: string | undefined;
  /** The id of the call's outermost span, or `undefined` if the callback made no traced call. */
  readonly spanId: string | undefined;
}

/** Where `telemetry.score` finds the span's content limit. */
const SPAN_REF = Symbol.for('spanloom.span');

const callListeners = createSharedStorage<(ref: SpanRef) => void>('aiSdkCallListener');

/** Passes the outermost span of a call that is starting to each enclosing `withTraceIds`. */
export function reportCallStart(ref: SpanRef): void {
  callListeners.getStore()?.(ref);
}

/**
 * Runs `callback`, and returns its result with the trace and span ids of the first AI SDK call that it makes. For
 * `streamText` it resolves as soon as the call has started, so the ids can be sent ahead of the reply.
 *
 * @example
 * const { result, traceId, spanId } = await withTraceIds(() => generateText({ model, prompt }));
 * telemetry.score({ traceId, spanId }, { name: 'helpful', value: true });
 * @throws What `callback` throws.
 */
export async function withTraceIds<Result>(callback: () => Result): Promise<TracedResult<Awaited<Result>>> {
  checkOption('withTraceIds', 'callback', callback, is.required(is.function));
  const outerListener = callListeners.getStore();
  const started = Promise.withResolvers<void>();
  let ref: SpanRef | undefined;
  function onCallStart(callRef: SpanRef): void {
    ref ??= callRef;
    started.resolve();
    outerListener?.(callRef);
  }

  const result = await callListeners.getStorage().run(onCallStart, callback);
  if (!ref) {
    // A streaming call returns before it starts, which takes only microtasks.
    const immediate = setImmediate(started.resolve);
    await started.promise;
    clearImmediate(immediate);
  }
  return Object.defineProperty({ result, traceId: ref?.traceId, spanId: ref?.spanId }, SPAN_REF, { value: ref });
}
