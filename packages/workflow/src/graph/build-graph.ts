import { SpanloomError } from '@spanloom/sink';
import { createOptionError, is, type OptionRules } from '@spanloom/sink/util';
import type { Unaddressed } from '../common/messages.ts';
import type { EdgeGroup } from './edge-group.ts';
import { getStatsKey } from './execution-stats.ts';
import { getNodeDefinition, type AnyExecutor, type OutputOf } from './executor.ts';
import type { Graph, GraphEdgeGroup, GraphNode, GraphNodeDefinition, GraphSemantics } from './graph.ts';
import { Topology } from './topology.ts';
import { checkDuplicateEdges, checkJoinsCanFire, checkReachability } from './validate.ts';

const DEFAULT_EXTRA_STEPS = 100;
const MAX_IDS_IN_EDGE_ID = 4;

/** The `output` option of a graph: one executor or an array of them. */
export type Outputs = AnyExecutor | readonly AnyExecutor[];

/** The output type of a graph, given the type of its `output` option. */
export type OutputOfGraph<Output extends Outputs> = Unaddressed<
  OutputOf<Output extends readonly (infer Each extends AnyExecutor)[] ? Each : Extract<Output, AnyExecutor>>
>;

/** The options that define the graph of a workflow or a strategy. */
export interface GraphOptions<Start extends AnyExecutor = AnyExecutor, Output extends Outputs = Outputs> {
  /** The executor that receives the input. */
  readonly start: Start;
  /** Edge groups from `from` and `join`. */
  readonly edges?: readonly EdgeGroup[] | undefined;
  /** The executors whose messages are the outputs. */
  readonly output: Output;
  /** The run fails with `max_steps` after this many steps. Default: the number of executors plus 100. */
  readonly maxSteps?: number | undefined;
  /** Saved with each checkpoint, so that `migrate` can tell which version saved it. */
  readonly version?: number | undefined;
}

export const GRAPH_RULES: OptionRules<GraphOptions> = {
  start: is.any,
  edges: is.array,
  output: is.any,
  maxSteps: is.integer(1),
  version: is.any,
};

/** Validates a graph and indexes it for execution. Throws a `SpanloomError` that names the invalid executor or edge. */
export function buildGraph(id: string, options: GraphOptions, semantics: GraphSemantics = {}): Graph {
  const nodes = new Map<string, GraphNode>();
  function addNode(executor: unknown, option: string): GraphNodeDefinition {
    const definition = getNodeDefinition(executor, id, option);
    const node = nodes.getOrInsert(definition.id, { definition, edgeGroups: [], isOutput: false });
    if (node.definition !== definition) throw createDuplicateExecutorError(id, definition.id);
    return definition;
  }

  const start = addNode(options.start, 'start').id;
  const usedIds = new Set<string>();
  const edgeGroups = (options.edges ?? []).map((edge, index): GraphEdgeGroup => {
    const spec = (edge as Partial<EdgeGroup> | undefined)?.['~edges'];
    if (!spec?.sources.length || !spec.targets.length) {
      throw createOptionError(id, `edges[${index}]`, 'an edge group with a source and a target, such as from(a).to(b)');
    }
    const sources = spec.sources.map((source) => addNode(source, `edges[${index}] source`).id);
    const definitions = spec.targets.map((target) => addNode(target, `edges[${index}] target`));
    const targets = definitions.map((definition) => definition.id);
    const groupId = createUniqueId(`${abbreviateIds(sources)}->${abbreviateIds(targets)}`, usedIds);
    const targetSchemas = definitions.map(({ input }) => input);
    const statsKeys = targets.map((target) => getStatsKey(groupId, target));
    const isUnconditional = spec.stages.length === 0 && !spec.selectors && !targetSchemas.some(Boolean);
    const { joinInputs } = spec;
    const group = { id: groupId, sources, targets, joinInputs, spec, targetSchemas, isUnconditional, statsKeys };
    for (const source of sources) nodes.get(source)!.edgeGroups.push(group);
    return group;
  });

  const graph: Graph = {
    ...semantics,
    id,
    start,
    nodes,
    edgeGroups,
    outputs: markOutputs(id, nodes, options.output),
    topology: new Topology(start, edgeGroups),
    maxSteps: options.maxSteps ?? nodes.size + DEFAULT_EXTRA_STEPS,
    version: options.version,
  };
  checkDuplicateEdges(graph);
  checkReachability(graph);
  checkJoinsCanFire(graph);
  return graph;
}

function createDuplicateExecutorError(graphId: string, id: string): SpanloomError {
  const message = `Two different executors in "${graphId}" have the id "${id}". Rename one of them.`;
  return new SpanloomError('duplicate_executor', message);
}

function markOutputs(graphId: string, nodes: Map<string, GraphNode>, output: Outputs): string[] {
  const executors = [output].flat();
  if (executors.length === 0) throw createOptionError(graphId, 'output', 'at least one executor');
  const ids = executors.map((executor) => {
    const definition = getNodeDefinition(executor, graphId, 'output');
    const node = nodes.get(definition.id);
    if (!node) {
      const message = `The output "${definition.id}" is not part of "${graphId}". Add an edge to it, or choose another output.`;
      throw new SpanloomError('output_outside_graph', message);
    }
    if (node.definition !== definition) throw createDuplicateExecutorError(graphId, definition.id);
    node.isOutput = true;
    return definition.id;
  });
  return [...new Set(ids)];
}

/** An edge group's id is a metric attribute, so its length must not grow with the group. */
function abbreviateIds(ids: readonly string[]): string {
  return ids.length <= MAX_IDS_IN_EDGE_ID ? ids.join(',') : `${ids[0]},${ids[1]},+${ids.length - 2}`;
}

function createUniqueId(baseId: string, usedIds: Set<string>): string {
  let id = baseId;
  for (let suffix = 2; usedIds.has(id); suffix++) id = `${baseId}#${suffix}`;
  usedIds.add(id);
  return id;
}
