import { MAX_ATTRIBUTE_BYTES } from '@spanloom/semconv';
import { hashText } from '../common/hash.ts';
import { getFunctionName } from './edge-group.ts';
import type { Graph, GraphEdgeGroup } from './graph.ts';

const MAX_TRUNCATED_EXECUTORS = 512;

/** Returns the names of the conditions that a message must satisfy to reach the target at index `target`. */
export function formatCondition({ spec }: GraphEdgeGroup, target: number): string | undefined {
  const names = spec.stages.filter(({ kind }) => kind === 'when').map(({ apply }) => getFunctionName(apply));
  const cases = spec.cases?.filter((each) => each.target === target).map((each) => each.condition ?? 'otherwise');
  if (cases) names.push(cases.join(' or '));
  return names.length > 0 ? names.join(' and ') : undefined;
}

type GraphMetadata = { readonly name?: string; readonly description?: string | undefined };

/**
 * Builds `workflow.definition`, in the shape that Agent Framework for Python uses, so that one viewer reads both.
 * If it would exceed the size of an attribute, it has only the first executors of each graph, and `truncated: true`.
 */
export function serializeGraph(graph: Graph, metadata: GraphMetadata): string {
  let json = JSON.stringify(describeGraph(graph, metadata, Infinity));
  for (let maxExecutors = MAX_TRUNCATED_EXECUTORS; Buffer.byteLength(json) > MAX_ATTRIBUTE_BYTES; maxExecutors >>= 1) {
    if (maxExecutors === 0) return JSON.stringify({ truncated: true });
    json = JSON.stringify({ ...describeGraph(graph, metadata, maxExecutors), truncated: true });
  }
  return json;
}

function describeGraph(graph: Graph, metadata: GraphMetadata, maxExecutors: number): object {
  const nodes = new Map(graph.nodes.entries().take(maxExecutors));
  const isIncluded = (id: string): boolean => nodes.has(id);
  const executors = [...nodes].map(([id, { definition }]) => {
    const nestedGraph = definition.isContainer ? definition.graph : undefined;
    return [
      id,
      { id, type: definition.type, workflow: nestedGraph && describeGraph(nestedGraph, {}, maxExecutors) },
    ] as const;
  });
  return {
    name: metadata.name ?? graph.id,
    id: graph.id,
    description: metadata.description,
    start_executor_id: graph.start,
    max_iterations: graph.maxSteps,
    output_executors: graph.outputs.filter(isIncluded),
    intermediate_executors: null,
    executors: Object.fromEntries(executors),
    edge_groups: graph.edgeGroups
      .filter(({ sources, targets }) => sources.every(isIncluded) && targets.every(isIncluded))
      .map(describeGroup),
  };
}

function describeGroup(group: GraphEdgeGroup): object {
  const { id, sources, targets, joinInputs, spec } = group;
  const edges = sources.flatMap((source, sourceIndex) =>
    targets.map((target, targetIndex) => ({
      source_id: source,
      target_id: target,
      condition_name: formatCondition(group, targetIndex),
      optional: joinInputs?.[sourceIndex]!.optional || undefined,
    })),
  );
  const cases = spec.cases?.map(({ target, condition }) => ({
    target_id: targets[target],
    type: condition === undefined ? 'Default' : 'Case',
    condition_name: condition,
  }));
  return { id, type: spec.type, edges, selection_func_name: spec.selectorName, cases };
}

/** Hashes the graph's structure. Function names are excluded, because a minifier changes them. */
export function computeSignature(graph: Graph): string {
  const executors = [...graph.nodes].map(([id, { definition }]) => {
    return JSON.stringify([id, definition.type, definition.graph && computeSignature(definition.graph)]);
  });
  const groups = graph.edgeGroups.map(({ sources, targets, joinInputs, spec }) => {
    return JSON.stringify([spec.type, sources, targets, joinInputs, spec.stages.map(({ kind }) => kind)]);
  });
  return hashText(JSON.stringify([graph.start, graph.outputs, executors.sort(), groups.sort()]), 16);
}
