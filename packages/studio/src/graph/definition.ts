import { EdgeGroupType } from '@spanloom/semconv';
import type { Message } from '../otlp/fields.ts';
import { asRecord, asString, asStrings, isRecord } from '../trace/values.ts';
import type { Edge } from './types.ts';

export type DefinedEdge = Omit<Edge, 'statuses' | 'unselected' | 'causes' | 'error'>;

export interface Definition {
  start: string | undefined;
  executors: Map<string, { type: string | undefined; workflow: unknown }>;
  edges: DefinedEdge[];
}

/** Stands for the default case in an edge's `cases`. */
export const DEFAULT_CASE = 'otherwise';

const EDGE_KINDS = new Map<unknown, Edge['kind']>([
  [EdgeGroupType.fanOut, 'fanOut'],
  [EdgeGroupType.switchCase, 'switch'],
  [EdgeGroupType.fanIn, 'join'],
  ['FanOutEdgeRunner', 'fanOut'],
  ['FanInEdgeRunner', 'join'],
]);

export const getEdgeKind = (type: unknown): Edge['kind'] => EDGE_KINDS.get(type) ?? 'single';

const asRecords = (value: unknown): Message[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** Returns `''` for the placeholders of an unnamed function, such as `<anonymous>` and `<lambda>`. */
const readFunctionName = (value: unknown): string | undefined => asString(value)?.replace(/^<\w+>$/, '');

/** Parses `workflow.definition` in the formats of Spanloom and of Agent Framework for Python, .NET and Go. */
export function readDefinition(source: unknown): Definition | undefined {
  let json = source;
  try {
    if (typeof source === 'string') json = JSON.parse(source);
  } catch {
    // An exporter truncated it. The graph is then derived from the run's span links.
    return undefined;
  }
  if (!isRecord(json) || !isRecord(json['executors'])) return undefined;
  // With only some of its edges, a definition would prove nothing about the steps that did not run.
  if (json['truncated'] === true) return undefined;
  if (!Array.isArray(json['edge_groups']) && !isRecord(json['edges'])) return undefined;
  const executors = new Map(
    Object.entries(json['executors']).map(([id, executor]) => [
      id,
      { type: asString(asRecord(executor)['type']), workflow: asRecord(executor)['workflow'] },
    ]),
  );
  // A connection with several sources is listed under each of them.
  const connections = Object.values(asRecord(json['edges'])).flatMap(asRecords);
  const uniqueConnections = new Map(connections.map((edge) => [JSON.stringify(edge), edge]));
  const edges = [
    ...asRecords(json['edge_groups']).flatMap(readGroup),
    ...[...uniqueConnections.values()].flatMap(readConnection),
  ];
  return {
    start: asString(json['start_executor_id'] ?? json['startExecutorId']),
    executors,
    // This also excludes the internal edges through which Agent Framework feeds each executor.
    edges: edges.filter((edge) => executors.has(edge.source) && executors.has(edge.target)),
  };
}

const getCaseName = (entry: Message): string =>
  entry['type'] === 'Default' ? DEFAULT_CASE : (readFunctionName(entry['condition_name']) ?? '');

/** Returns `definition` without the names of its conditions, cases and selectors. */
export function removeFunctionNames(definition: Definition): Definition {
  const executors = new Map([...definition.executors].map(([id, { type }]) => [id, { type, workflow: undefined }]));
  const edges = definition.edges.map((edge) => ({
    ...edge,
    condition: edge.condition && '',
    cases: edge.cases?.map((name) => (name === DEFAULT_CASE ? name : '')),
    selector: edge.selector && '',
  }));
  return { ...definition, executors, edges };
}

function readGroup(group: Message): DefinedEdge[] {
  const kind = getEdgeKind(group['type']);
  const cases = Map.groupBy(asRecords(group['cases']), (entry) => entry['target_id']);
  return asRecords(group['edges']).map((edge) => {
    const targetCases = cases.get(edge['target_id']) ?? [];
    const names = targetCases.flatMap((entry) => readFunctionName(entry['condition_name']) || []);
    const selector = kind === 'fanOut' ? readFunctionName(group['selection_func_name']) : undefined;
    return {
      group: asString(group['id']),
      source: asString(edge['source_id']) ?? '',
      target: asString(edge['target_id']) ?? '',
      kind,
      condition: readFunctionName(edge['condition_name']) ?? (names.length > 0 ? names.join(' or ') : undefined),
      cases: kind === 'switch' ? targetCases.map(getCaseName) : undefined,
      selector,
      otherwise: targetCases.some((entry) => entry['type'] === 'Default') || undefined,
      optional: edge['optional'] === true || undefined,
    };
  });
}

function readConnection(edge: Message): DefinedEdge[] {
  const connection = asRecord(edge['connection'] ?? edge['Connection']);
  const sources = asStrings(connection['sourceIds'] ?? connection['SourceIDs']) ?? [];
  const targets = asStrings(connection['sinkIds'] ?? connection['SinkIDs']) ?? [];
  const label = asString(edge['Label']) ?? '';
  const condition = (edge['hasCondition'] ?? edge['HasCondition']) === true ? label : undefined;
  const selector = (edge['hasAssigner'] ?? edge['HasAssigner']) === true ? label : undefined;
  if (sources.length > 1) return sources.map((source) => ({ source, target: targets[0] ?? '', kind: 'join' }));
  const kind = targets.length > 1 ? 'fanOut' : 'single';
  return targets.map((target) => ({ source: sources[0] ?? '', target, kind, condition, selector }));
}
