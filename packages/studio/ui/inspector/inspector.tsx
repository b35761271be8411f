import { X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Graph, RunView, Step } from '../../src/graph/types.ts';
import { formatCost, formatTokens } from '../../src/format.ts';
import { findRuns } from '../../src/trace/runs.ts';
import { getSpanState, type SpanTree } from '../../src/trace/tree.ts';
import type { Span } from '../../src/trace/types.ts';
import { addUsages, sumUsage } from '../../src/trace/usage.ts';
import { getEdgeLabel, getEdgeStyle } from '../graph/edge-styles.ts';
import { Badge, KindIcon, Sentence } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import { toPathKey, findStep, type Selection, type SetSelection, type StepPath } from '../shell/selection.ts';
import { formatSpanDuration, getSpanTitle } from '../timeline/span-row.tsx';
import { Section } from './content.tsx';
import { Executions } from './executions.tsx';
import { Overview } from './overview.tsx';
import { Scores } from './scores.tsx';
import { SpanDetails } from './span-details.tsx';
import { getItemLabel, SpanList } from './span-list.tsx';

const WHY_TITLES: Partial<Record<Step['state'], string>> = {
  pending: 'Why it has not run',
  unknown: 'Why it has no span',
};

interface Props {
  run: RunView;
  tree: SpanTree;
  selection: Selection;
  step: Step | undefined;
  span: Span | undefined;
  select: SetSelection;
}

export function Inspector({ run, tree, selection, step, span, select }: Props): ReactNode {
  const path = selection.step;
  const segments = useMemo(() => findRuns(tree)[0]?.segments ?? [], [tree]);
  const detailSpan = span ?? (step ? undefined : segments.at(-1));
  const subtree = tree.collect(span ? [span] : []);
  const calls = subtree.filter((member) => member !== span && (member.role === 'model' || member.role === 'tool'));
  const subtreeIds = new Set(subtree.map(({ id }) => id));
  const linkedItems = run.linkedItems.filter(({ batch }) => subtreeIds.has(batch!.id));
  const usage = addUsages([sumUsage(subtree, span, tree), ...linkedItems]);
  const stats = span && [
    step && getItemLabel(tree, span),
    span.outcome === 'running' ? <Elapsed since={span.start} /> : formatSpanDuration(span),
    formatTokens(usage),
    formatCost(usage),
  ];
  const state = span && span.id !== step?.mainSpanId ? getSpanState(span) : step?.state;

  return (
    <aside key={step ? toPathKey(path) : span?.id} className="inspector" aria-label="Details" tabIndex={0}>
      {(step ?? span) ? (
        <header>
          <KindIcon kind={step?.kind ?? span!.role} />
          <h2>{step?.id ?? getSpanTitle(span!)}</h2>
          <button
            className="icon-button"
            aria-label="Back to the overview"
            title="Back to the overview (Esc)"
            onClick={() => select({ step: [] })}
          >
            <X />
          </button>
          <p>
            <Badge state={state!} />
            {stats?.map((stat, index) => stat && <span key={index}>{stat}</span>)}
          </p>
        </header>
      ) : (
        <Overview run={run} tree={tree} segments={segments} sort={selection.sort} select={select} />
      )}
      {step?.why && (
        <>
          <div className="callout why" data-state="no_output" role="note">
            <h3>{WHY_TITLES[step.state] ?? 'Why it did not run'}</h3>
            <p>
              <Sentence text={step.why} />
            </p>
          </div>
          <AdjacentEdges
            graph={findStep(run.graph, path.slice(0, -1))?.graph ?? run.graph}
            path={path}
            select={select}
          />
        </>
      )}
      {span && <Scores scores={run.scores.filter(({ spanId }) => spanId === span.id)} />}
      {span && <Executions run={run} tree={tree} step={step} span={span} selection={selection} select={select} />}
      {calls.length > 0 && (
        <Section title="Model and tool calls">
          <SpanList tree={tree} spans={calls} onSelect={({ id }) => select({ span: id })} />
        </Section>
      )}
      {detailSpan && (
        <SpanDetails
          key={detailSpan.id}
          traceId={detailSpan.traceId ?? run.summary.traceId}
          span={detailSpan}
          tree={tree}
          select={select}
        />
      )}
    </aside>
  );
}

/** Lists the incoming and outgoing edges of a skipped step, for navigation to its neighbors. */
function AdjacentEdges({ graph, path, select }: { graph: Graph; path: StepPath; select: SetSelection }): ReactNode {
  return (
    [
      ['Comes after', 'target', 'source'],
      ['Leads to', 'source', 'target'],
    ] as const
  ).map(([title, ownEnd, otherEnd]) => {
    const edges = graph.edges.filter((edge) => edge[ownEnd] === path.at(-1));
    if (edges.length === 0) return null;
    return (
      <Section key={title} title={title}>
        <ul className="select-list">
          {edges.map((edge, index) => (
            <li key={index}>
              <button onClick={() => select({ step: [...path.slice(0, -1), edge[otherEnd]] })}>
                <KindIcon kind={findStep(graph, [edge[otherEnd]])!.kind} />
                <span className="text">
                  {edge[otherEnd]} <span className="muted">{getEdgeLabel(edge)}</span>
                </span>
                <span className="status" data-tone={getEdgeStyle(edge).tone}>
                  {getEdgeStyle(edge).label}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </Section>
    );
  });
}
