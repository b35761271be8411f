import type { Span, SpanRef } from '@spanloom/sink';

/** Returns a span that records nothing, and stands for the span that `ref` identifies. */
export function createNoopSpan(ref: SpanRef): Span {
  return { ref, set() {}, event() {}, run: (work) => work(), end() {} };
}
