// Finds import cycles between the files and directories of one package.
import { sep } from 'node:path';

/**
 * Returns one cycle for each group of siblings that import each other. `imports` holds `[importer, imported]` file paths.
 * An import counts as an edge between the two siblings, files or directories, under the paths' common directory.
 */
export function findCycles(imports) {
  const edges = new Map();
  for (const [importer, imported] of imports) {
    const [from, to] = [importer.split(sep), imported.split(sep)];
    const depth = from.findIndex((name, index) => name !== to[index]) + 1 || from.length;
    const [source, target] = [from, to].map((names) => names.slice(0, depth).join(sep));
    edges.getOrInsert(source, new Map()).getOrInsert(target, `${importer} imports ${imported}`);
  }

  const cycles = [];
  const reported = new Set();
  for (const start of edges.keys()) {
    const cycle = reported.has(start) ? undefined : findShortestCycle(edges, start);
    if (!cycle) continue;
    for (const node of cycle) reported.add(node);
    cycles.push({ nodes: cycle, imports: cycle.slice(1).map((node, index) => edges.get(cycle[index]).get(node)) });
  }
  return cycles;
}

/** Breadth-first search from `start` back to itself. */
function findShortestCycle(edges, start) {
  const paths = new Map([[start, [start]]]);
  for (const [node, path] of paths) {
    for (const next of edges.get(node)?.keys() ?? []) {
      if (next === start) return [...path, start];
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}
