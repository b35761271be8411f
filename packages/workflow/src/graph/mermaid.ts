import { formatCondition } from './definition-json.ts';
import { getStatsKey, type ExecutionStats } from './execution-stats.ts';
import type { Graph } from './graph.ts';

const CLASS_DEFINITIONS = [
  'classDef ran fill:#dcfce7,stroke:#16a34a,color:#14532d',
  'classDef paused fill:#fef9c3,stroke:#ca8a04,color:#713f12',
  'classDef failed fill:#fee2e2,stroke:#dc2626,color:#7f1d1d',
  'classDef skipped fill:none,stroke:#9ca3af,stroke-dasharray:4,color:#9ca3af',
];

/** Escapes all but letters, digits and safe punctuation as entities, so that an id is never parsed as syntax or HTML. */
function quoteLabel(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} _.,×=-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}

function appendCount(label: string | undefined, count: number | undefined): string | undefined {
  return count !== undefined && count > 1 ? `${label ?? ''} ×${count}`.trimStart() : label;
}

/** Renders a Mermaid flowchart. With `stats`, the edges that were taken are bold and the others are dotted. */
export function toMermaid(graph: Graph, stats?: ExecutionStats): string {
  const nodeIds = new Map([...graph.nodes.keys()].map((id, index) => [id, `n${index}`]));
  const lines = ['flowchart TD'];

  for (const [id, { definition, isOutput }] of graph.nodes) {
    const [open, close] = id === graph.start || isOutput ? ['([', '])'] : definition.graph ? ['[[', ']]'] : ['[', ']'];
    const style = stats ? `:::${getNodeClass(id, stats)}` : '';
    lines.push(`${nodeIds.get(id)}${open}${quoteLabel(appendCount(id, stats?.ran.get(id))!)}${close}${style}`);
  }

  const addEdge = (from: string, to: string, label: string | undefined, count: number | undefined): void => {
    const arrow = !stats ? '-->' : count ? '==>' : '-.->';
    const text = appendCount(label, count);
    lines.push(`${from} ${arrow}${text === undefined ? '' : `|${quoteLabel(text)}|`} ${to}`);
  };
  for (const [index, group] of graph.edgeGroups.entries()) {
    let from = nodeIds.get(group.sources[0]!)!;
    if (group.joinInputs) {
      from = `j${index}`;
      lines.push(`${from}{{"join"}}`);
      for (const [sourceIndex, source] of group.sources.entries()) {
        const label = group.joinInputs[sourceIndex]!.optional ? 'optional' : undefined;
        addEdge(nodeIds.get(source)!, from, label, stats?.arrows.get(getStatsKey(source, group.id)));
      }
    }
    for (const [target, id] of group.targets.entries()) {
      const label = formatCondition(group, target)?.replaceAll('<anonymous>', 'when');
      addEdge(from, nodeIds.get(id)!, label, stats?.arrows.get(group.statsKeys[target]!));
    }
  }
  return [...lines, ...(stats ? CLASS_DEFINITIONS : [])].join('\n  ');
}

function getNodeClass(id: string, { ran, paused, failed }: ExecutionStats): string {
  if (id === failed) return 'failed';
  if (paused.includes(id)) return 'paused';
  return ran.has(id) ? 'ran' : 'skipped';
}
