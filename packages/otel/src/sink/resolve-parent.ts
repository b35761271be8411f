import { trace, type Context } from '@opentelemetry/api';
import { tighter, type Attributes, type ContentPolicy, type SpanSpec } from '@spanloom/sink';
import { getActiveParent, getEnclosingSpan, type ContextAccessor } from './context.ts';
import type { OpenSpans } from './open-spans.ts';
import { getMetadata, type CapturedEvent } from './span-metadata.ts';
import { type ExtendedSpanRef, type ParentInfo } from './span-ref.ts';

/** The parent and links of a new span, and what it inherits. */
export interface ResolvedParent extends ParentInfo {
  readonly links: readonly ExtendedSpanRef[] | undefined;
  readonly maxContentPolicy: ContentPolicy | undefined;
  readonly inherited: Attributes | undefined;
}

/** This sink's `SuspendedSpan`. Checkpoints store these keys. */
export interface SuspendedState extends ParentInfo {
  readonly ref: ExtendedSpanRef;
  readonly links: readonly ExtendedSpanRef[] | undefined;
  readonly startedAt: number;
  readonly events: CapturedEvent[] | undefined;
  /** It has had its `spanloom.span.running` record. */
  readonly isReported?: true | undefined;
  readonly isNested?: true | undefined;
}

export function resolveParent(spec: SpanSpec, contextAccessor: ContextAccessor, openSpans?: OpenSpans): ResolvedParent {
  if (spec.reopens) return resolveSuspendedParent(spec.reopens as SuspendedState);
  const { continues } = spec;
  const local = spec.parent ? resolveExplicitParent(spec) : resolveActiveParent(spec, contextAccessor.getActive());
  if (!continues && !spec.newTrace) return local;

  // A server in its caller's process continues a span that is still open here, whose `maxContent` then applies.
  const openParent = continues && openSpans?.findRef(continues.spanId);
  const parent: ExtendedSpanRef | undefined = openParent ?? continues;
  const { parent: replaced, links } = local;
  return {
    parent,
    detached: !openParent,
    links: replaced && replaced.spanId !== parent?.spanId ? [...(links ?? []), replaced] : links,
    maxContentPolicy: tighter(local.maxContentPolicy, parent?.maxContent),
    inherited: local.inherited,
  };
}

function resolveSuspendedParent({ ref, parent, detached, links }: SuspendedState): ResolvedParent {
  return { parent, detached, links, maxContentPolicy: ref.maxContent, inherited: ref.inherited };
}

function resolveExplicitParent(spec: SpanSpec): ResolvedParent {
  const parent: ExtendedSpanRef = spec.parent!;
  const maxContentPolicy = tighter(spec.maxContent, parent.maxContent);
  return { parent, detached: false, links: spec.links, maxContentPolicy, inherited: parent.inherited };
}

function resolveActiveParent(spec: SpanSpec, context: Context): ResolvedParent {
  const { parent, detached } = getActiveParent(context);
  const enclosing = getEnclosingSpan(context) ?? getMetadata(trace.getSpan(context));
  const maxContentPolicy = tighter(tighter(spec.maxContent, parent?.maxContent), enclosing?.ref.maxContent);
  return { parent, detached, links: spec.links, maxContentPolicy, inherited: enclosing?.sharedAttributes };
}
