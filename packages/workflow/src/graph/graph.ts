import type { Schema } from '../common/schema.ts';
import type { EdgeSpec } from './edge-group.ts';
import type { Migrate } from './migration.ts';
import type { EdgeGroupShape, Topology } from './topology.ts';

/** The static description of an executor: all that validation, routing and migration need, without its handler. */
export interface GraphNodeDefinition {
  readonly id: string;
  /** A label for spans, diagrams and checkpoints. The engine's behaviour depends on the traits below, never on this. */
  readonly type: string;
  readonly input?: Schema | undefined;
  /** The graph that the handler runs. */
  readonly graph?: Graph | undefined;
  /** Migrates the checkpoints of `graph` and of the graphs nested in it. */
  readonly migrate?: Migrate | undefined;
  /** The handler only runs `graph` or `item`, so a distributed driver may schedule those executors separately. */
  readonly isContainer?: boolean | undefined;
  /** The executor of all its children. */
  readonly item?: GraphNodeDefinition | undefined;
  /** The executors that it, or an executor in its graph, is known to run as children. */
  readonly getChildren?: (() => readonly GraphNodeDefinition[]) | undefined;
  /** `getChildren` lists every child of this `type`, so a paused one that is missing prevents a resume. */
  readonly requiredChildType?: string | undefined;
}

/** An edge group, resolved against the executors of its graph. */
export interface GraphEdgeGroup extends EdgeGroupShape {
  readonly spec: EdgeSpec;
  /** For each target: its input schema. */
  readonly targetSchemas: readonly (Schema | undefined)[];
  /** It has no condition, mapping, selector or schema. */
  readonly isUnconditional: boolean;
  /** For each target: the key of its delivery count in `ExecutionStats`. */
  readonly statsKeys: readonly string[];
}

export interface GraphNode {
  readonly definition: GraphNodeDefinition;
  /** The edge groups that have this executor as a source. */
  readonly edgeGroups: GraphEdgeGroup[];
  isOutput: boolean;
}

/** Variations on a workflow's rules. */
export interface GraphSemantics {
  /** A message takes the first edge that matches, and is an output only if none does. Edges emit no spans. */
  readonly firstMatch?: boolean;
  /** A state key that holds an array of immutable items, of which a checkpoint saves only the new ones. */
  readonly appendOnlyKey?: string;
  /** Replaces the advice in the `state_conflict` error for `appendOnlyKey`. */
  readonly conflictAdvice?: string;
}

/** A validated graph, indexed for execution. `buildGraph` creates it. */
export interface Graph extends GraphSemantics {
  readonly id: string;
  readonly start: string;
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly edgeGroups: readonly GraphEdgeGroup[];
  readonly outputs: readonly string[];
  readonly topology: Topology<GraphEdgeGroup>;
  readonly maxSteps: number;
  readonly version: number | undefined;
}
