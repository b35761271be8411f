import { INVALID_SPANID, INVALID_TRACEID, TraceFlags, type Context } from '@opentelemetry/api';
import type { Masker } from '@spanloom/redaction';
import { Attr } from '@spanloom/semconv';
import { tighter, type Attributes, type ContentPolicy, type Score, type ScoreTarget } from '@spanloom/sink';
import { checkOption, checkOptions, is, type OptionRules, type Rule } from '@spanloom/sink/util';
import { captureContent, getCaptureFlags, type CapturedContent, type CaptureRequirements } from './content.ts';
import { getEnclosingSpan } from './context.ts';
import type { ExtendedSpanRef } from './span-ref.ts';

const MAX_NAME_LENGTH = 200;
const MAX_LABEL_LENGTH = 100;

/** The key under which a result and a `RunError` hold the ref of their span. */
const RESULT_SPAN = Symbol.for('spanloom.span');

const isText = (value: unknown, maxLength: number): boolean =>
  typeof value === 'string' && value.length <= maxLength && value.trim() !== '';

const SCORE_RULES: OptionRules<Score> = {
  name: is.required({
    expected: `a non-blank string of up to ${MAX_NAME_LENGTH} characters`,
    test: (name) => isText(name, MAX_NAME_LENGTH),
  }),
  value: is.required({
    expected: `a boolean, a finite number, or a non-blank label of up to ${MAX_LABEL_LENGTH} characters`,
    test: (value) => typeof value === 'boolean' || Number.isFinite(value) || isText(value, MAX_LABEL_LENGTH),
  }),
  comment: is.string,
};

const createIdRule = (length: number): Rule =>
  is.required({
    expected: `${length} hexadecimal digits`,
    test: (id) => typeof id === 'string' && id.length === length && /^[\da-f]+$/i.test(id),
  });

/** The attributes that a run gave all its spans, for as long as its result holds the ref. */
export const runAttributesByRef: WeakMap<object, Attributes> = new WeakMap();

/** A score, before any content policy. */
export interface ScoreEntry extends Omit<Score, 'comment'> {
  readonly id: string;
  readonly time: number;
  readonly ref: ExtendedSpanRef;
  readonly attributes: Attributes;
  readonly comment: CapturedContent | undefined;
  readonly maxContentPolicy: ContentPolicy | undefined;
}

/**
 * Validates a score and captures its comment. Returns `undefined` if `target` has no ids, as a run without telemetry.
 *
 * @throws `invalid_option` for an invalid score or id.
 */
export function createScoreEntry(
  target: ScoreTarget,
  score: Score,
  destinations: readonly CaptureRequirements[],
  masker: Masker,
  activeContext: Context,
): ScoreEntry | undefined {
  checkOption('score', 'target', target, { ...is.required(is.object), expected: 'a result, or { traceId, spanId }' });
  checkOptions('score', score, SCORE_RULES);
  const ref = getTargetRef(target);
  if (!ref) return undefined;

  const { name, value, comment } = score;
  // A comment that is written inside a run may quote that run's data.
  const enclosingLimit = getEnclosingSpan(activeContext)?.ref.maxContent;
  const maxContentPolicy = tighter(ref.maxContent, enclosingLimit);
  const flags = getCaptureFlags(destinations, maxContentPolicy);
  const content = comment ? captureContent({ [Attr.scoreComment]: () => comment }, flags, masker) : undefined;
  return {
    id: crypto.randomUUID(),
    time: Date.now(),
    name: name.toWellFormed(),
    value: typeof value === 'string' ? value.toWellFormed() : value,
    ref,
    attributes: runAttributesByRef.get(ref) ?? {},
    comment: content?.[0],
    maxContentPolicy,
  };
}

function getTargetRef(target: ScoreTarget & { readonly [RESULT_SPAN]?: ExtendedSpanRef }): ExtendedSpanRef | undefined {
  const { traceId, spanId, [RESULT_SPAN]: resultRef } = target;
  // Ids that were saved in a database come back as `null`.
  if ((traceId ?? spanId ?? undefined) === undefined) return undefined;
  checkOption('score', 'traceId', traceId, createIdRule(INVALID_TRACEID.length));
  checkOption('score', 'spanId', spanId, createIdRule(INVALID_SPANID.length));
  if (traceId === INVALID_TRACEID || spanId === INVALID_SPANID) return undefined;
  return (
    resultRef ?? { traceId: traceId!.toLowerCase(), spanId: spanId!.toLowerCase(), traceFlags: TraceFlags.SAMPLED }
  );
}
