import type { EdgeGroupType } from '@spanloom/semconv';
import type { RoutingFacts } from '@spanloom/sink/routing';
import type { EdgeGroupShape } from './topology.ts';

/** Names the part of an edge group that decides a route, for spans and explanations. */
export type Decider = Pick<RoutingFacts, 'deciderKind' | 'deciderName' | 'deciderIndex'>;

/** A case of a switch, or a selector. */
export interface TargetSelector {
  readonly decider: Decider;
  /** May return a promise. */
  readonly apply: (message: unknown) => unknown;
  /** Converts the result of `apply` to indexes of targets. `undefined` leaves the decision to the next selector. */
  readonly toTargets: (result: unknown) => readonly number[] | undefined;
}

/** A condition or a mapping that is applied to a message before its targets are selected. */
export interface EdgeStage {
  readonly kind: 'when' | 'map';
  readonly apply: (message: never) => unknown;
  readonly decider: Decider;
}

/** One case of a switch, for diagrams and spans. */
export interface SwitchCase {
  /** An index into the group's targets. */
  readonly target: number;
  /** Absent for the default case. */
  readonly condition?: string;
}

/** An edge group as the builders create it. `buildGraph` validates the executors, so that its error names the graph. */
export interface EdgeSpec extends Pick<EdgeGroupShape, 'joinInputs'> {
  readonly type: EdgeGroupType;
  readonly sources: readonly unknown[];
  readonly targets: readonly unknown[];
  readonly stages: readonly EdgeStage[];
  /** They choose the targets that receive the message, and the last one always decides. If absent, all targets do. */
  readonly selectors?: readonly TargetSelector[];
  readonly cases?: readonly SwitchCase[];
  readonly selectorName?: string;
}

/** Edges that are routed together. `from` and `join` create them. */
export interface EdgeGroup {
  readonly '~edges': EdgeSpec;
}

export function getFunctionName({ name }: { readonly name: string }): string {
  return name || '<anonymous>';
}
