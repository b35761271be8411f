import { ChartNoAxesGantt, Rows2, Workflow } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunView } from '../../src/graph/types.ts';
import { SpanTree } from '../../src/trace/tree.ts';
import type { RunSummary } from '../../src/trace/types.ts';
import { formatCost, formatDuration, formatRunDuration, formatTime, formatTokens } from '../../src/format.ts';
import { formatItemName } from '../../src/trace/item-name.ts';
import { GraphView } from '../graph/graph-view.tsx';
import { Inspector } from '../inspector/inspector.tsx';
import { getListHref } from '../runs/list-position.ts';
import { toRunHref, toSessionHref } from '../shell/links.ts';
import { Badge } from '../shell/badges.tsx';
import { VIEWS, findStepPath, findStep, useSelection } from '../shell/selection.ts';
import { TopBar } from '../shell/top-bar.tsx';
import { useApi } from '../shell/use-api.ts';
import { useKeys } from '../shell/use-keys.ts';
import { Timeline } from '../timeline/timeline.tsx';

const VIEW_BUTTONS = {
  both: { label: 'Both', Icon: Rows2 },
  graph: { label: 'Graph', Icon: Workflow },
  timeline: { label: 'Timeline', Icon: ChartNoAxesGantt },
};

export function RunPage({ id }: { id: string }): ReactNode {
  const { data, error, offline } = useApi<RunView>(`runs/${id}`);
  return (
    <div className="page">
      <title>{`${data?.summary.name ?? 'Run'} · Spanloom Studio`}</title>
      <TopBar offline={offline}>
        <nav className="breadcrumbs" aria-label="Breadcrumb">
          <Link href={getListHref()}>Runs</Link>
          <span>{data?.summary.runId ?? data?.summary.traceId}</span>
        </nav>
      </TopBar>
      {data ? (
        <Run run={data} />
      ) : (
        error && (
          <p className="empty" role="alert">
            {error}
          </p>
        )
      )}
    </div>
  );
}

function Run({ run }: { run: RunView }): ReactNode {
  const tree = useMemo(() => new SpanTree(run.spans), [run.spans]);
  const [selection, select] = useSelection();
  const hasGraph = run.graph.steps.length > 0;
  const view = hasGraph ? selection.view : 'timeline';
  const step = findStep(run.graph, selection.step);
  const span = tree.get(selection.span ?? step?.mainSpanId);
  useKeys({
    b: () => select({ view: 'both' }),
    g: () => select({ view: 'graph' }),
    t: () => select({ view: 'timeline' }),
    Escape: () => select({ step: [] }),
  });

  return (
    <main className="run">
      <div className="run-head">
        <h1>{formatItemName(run.summary.name, run.summary.itemIndex)}</h1>
        <Badge state={run.summary.outcome} />
        <RunStats summary={run.summary} />
        <div className="segmented" role="group" aria-label="View" hidden={!hasGraph}>
          {VIEWS.map((option) => {
            const { label, Icon } = VIEW_BUTTONS[option];
            return (
              <button
                key={option}
                aria-pressed={option === view}
                aria-keyshortcuts={option[0]}
                title={`${label} (${option[0]})`}
                onClick={() => select({ view: option })}
              >
                <Icon /> {label}
              </button>
            );
          })}
        </div>
      </div>
      <div className="panes" data-view={view}>
        {view !== 'timeline' && (
          <GraphView
            graph={run.graph}
            selection={selection}
            highlightedPath={step ? selection.step : findStepPath(run.graph, tree, span?.id)}
            select={select}
          />
        )}
        {view !== 'graph' && <Timeline tree={tree} selection={selection} selected={span} select={select} />}
      </div>
      <Inspector run={run} tree={tree} selection={selection} step={step} span={span} select={select} />
    </main>
  );
}

function RunStats({ summary }: { summary: RunSummary }): ReactNode {
  const stats = {
    Started: formatTime(summary.start),
    Duration: formatRunDuration(summary),
    Waited: summary.waited > 0 && formatDuration(summary.waited),
    Tokens: formatTokens(summary),
    Cost: formatCost(summary),
    Session: summary.session && <Link href={toSessionHref(summary.session)}>{summary.session}</Link>,
    'Item of': summary.batch && (
      <Link href={toRunHref(`${summary.batch.traceId}-${summary.batch.id}`, summary.batch.id)}>Open the batch</Link>
    ),
  };
  return (
    <dl className="run-stats">
      {Object.entries(stats).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
