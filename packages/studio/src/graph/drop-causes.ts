import { DeliveryStatus } from '@spanloom/semconv';
import { describeSkip, type RoutingFacts } from '@spanloom/sink/routing';
import type { Routing } from '../trace/types.ts';
import { DEFAULT_CASE } from './definition.ts';
import { quote } from './phrases.ts';
import type { Edge } from './types.ts';

const { typeMismatch, targetMismatch, exception } = DeliveryStatus;

/** What one edge group did with one message. */
export interface Decision extends Routing {
  status: string;
  /** `deliveredTo` lists every receiver. */
  hasAllReceivers: boolean;
  time: number;
  error: string | undefined;
}

/** A message that was not delivered over `edge`. */
export interface Drop {
  edge: Edge;
  /** The delivery status for this edge alone. */
  status: string;
  decision: Decision;
  /** The group's edges whose target received the message, or rejected it by its schema. */
  chosen: readonly Edge[];
  /** `edge` comes from a definition, so its conditions and selector are known. */
  isDefined: boolean;
}

/** Returns the cause of a drop as a clause: from the facts that the engine recorded, or else from what the spans prove. */
export function explainDrop(drop: Drop): { cause: string; isUnselected: boolean } {
  const { edge, status, decision } = drop;
  const [source, target] = [quote(edge.source), quote(edge.target)];
  if (edge.kind === 'join' && status === typeMismatch)
    return { cause: `the joined record is not valid against the input schema of ${target}`, isUnselected: false };
  const facts = getFacts(drop);
  const cause = facts && describeSkip(facts, edge.target, { source: edge.source, quote });
  const isUnselected = status === DeliveryStatus.conditionFalse && facts?.deciderKind !== 'condition';
  if (cause) return { cause, isUnselected };
  if (status === targetMismatch && decision.target === undefined)
    return { cause: `the message from ${source} was addressed to another step`, isUnselected };
  if (!isUnselected) return { cause: `the message from ${source} was not delivered to ${target}`, isUnselected };

  const chooser = edge.kind === 'switch' ? 'switch' : `selector${edge.selector ? ` ${quote(edge.selector)}` : ''}`;
  const choice = `the ${chooser} after ${source} did not choose ${target}`;
  const isProven = drop.isDefined && !hasCondition(edge);
  return {
    cause: isProven ? choice : `${choice}, or a condition stopped the message: the trace does not say which`,
    isUnselected,
  };
}

function getFacts(drop: Drop): RoutingFacts | undefined {
  const { edge, status, decision } = drop;
  if (status === targetMismatch) return { addressedTo: decision.target };
  if (status === typeMismatch) return { rejected: [edge.target] };
  if (status === exception) return { ...decision, hasThrown: true };
  return decision.deciderKind ? decision : inferFacts(drop);
}

/** True if the edge has a condition besides its switch or selector. */
function hasCondition({ kind, condition, cases = [] }: Edge): boolean {
  if (kind !== 'switch') return condition !== undefined;
  // Spanloom's definition puts the conditions before the cases, as in "isPaid and isLarge".
  return condition !== undefined && condition.includes(' and ') && !cases.some((name) => name.includes(' and '));
}

/** For a span without facts: infers them if the definition and the group's other targets leave one possibility. */
function inferFacts({ edge, decision, chosen, isDefined }: Drop): RoutingFacts | undefined {
  const isSelective = edge.kind === 'switch' || edge.selector !== undefined || (!isDefined && edge.kind === 'fanOut');
  if (!isSelective && chosen.length === 0)
    return { deciderKind: 'condition', deciderName: edge.condition || undefined };
  // The address hides which other targets were chosen.
  if (decision.target !== undefined) return undefined;
  if (chosen.length === 0 && (!isDefined || hasCondition(edge))) return undefined;

  const selected = chosen.map(({ target }) => target);
  if (edge.kind !== 'switch') return { deciderKind: 'selector', deciderName: edge.selector || undefined, selected };
  const cases = chosen[0]?.cases ?? [];
  if (chosen.length === 0) return { deciderKind: 'case' };
  if (cases.length !== 1) return { deciderKind: 'switch', selected };
  if (cases[0] === DEFAULT_CASE) return { deciderKind: 'otherwise', selected };
  return { deciderKind: 'case', deciderName: cases[0] || undefined, selected };
}
