import type { ReactNode } from 'react';
import { Link } from 'wouter';
import {
  formatCost,
  formatDuration,
  formatRunDuration,
  formatTime,
  formatTokens,
  shortenId,
} from '../../src/format.ts';
import { formatItemName } from '../../src/trace/item-name.ts';
import type { ListedRun } from '../../src/trace/types.ts';
import { Badge, KindIcon, ScoreTag } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import { toRunHref, toSessionHref } from '../shell/links.ts';
import { createSessionLabeler } from './session-labels.ts';

const MAX_SCORES = 2;
/** As in runs.css. */
const [COLUMN_GAP, ROW_PADDING] = [12, 18];

/** After a search, a run opens at the span that matched. */
export const getRunHref = ({ id, matches }: ListedRun): string => toRunHref(id, matches?.[0]?.spanId);

export interface Column {
  title: string;
  /** In pixels. A column with `grow` takes that share of the remaining width. */
  width: number;
  grow?: number;
  className?: string;
  /** Returns `undefined` if the run has no value for this column. */
  render: (run: ListedRun) => ReactNode;
}

export const toGridTrack = ({ width, grow }: Column): string => (grow ? `minmax(${width}px, ${grow}fr)` : `${width}px`);

export const getMinWidth = (columns: readonly Column[]): number =>
  columns.reduce((sum, { width }) => sum + width + COLUMN_GAP, 2 * ROW_PADDING);

/** Returns the columns for which at least one of `runs` has a value. */
export function getColumns(runs: readonly ListedRun[]): Column[] {
  const maxDuration = runs.reduce((max, run) => Math.max(max, run.duration), 0.001);
  const getSessionLabel = createSessionLabeler(runs.flatMap((run) => run.session ?? []));
  const columns: Column[] = [
    { title: 'Run', width: 240, grow: 3, className: 'run-name', render: renderName },
    { title: 'Outcome', width: 228, grow: 1.7, render: renderOutcome },
    { title: 'Scores', width: 140, className: 'run-scores', render: renderScores },
    {
      title: 'Session',
      width: 150,
      render: ({ session }) =>
        session && (
          <Link className="session" href={toSessionHref(session)} tabIndex={-1} aria-label={session} title={session}>
            {getSessionLabel(session)}
          </Link>
        ),
    },
    {
      title: 'Started',
      width: 112,
      className: 'muted',
      render: ({ start }) => <time title={new Date(start).toISOString()}>{formatTime(start)}</time>,
    },
    {
      title: 'Duration',
      width: 112,
      className: 'numeric',
      render: (run) => (
        <>
          {formatRunDuration(run)}
          <span className="meter">
            <i style={{ width: `${(run.duration / maxDuration) * 100}%` }} />
          </span>
        </>
      ),
    },
    { title: 'Tokens', width: 148, className: 'numeric', render: formatTokens },
    { title: 'Cost', width: 76, className: 'numeric', render: formatCost },
  ];
  return columns.filter(({ render }) => runs.some((run) => render(run) !== undefined));
}

function renderName(run: ListedRun): ReactNode {
  return (
    <>
      <KindIcon kind={run.role} />
      <Link href={getRunHref(run)} tabIndex={-1}>
        {formatItemName(run.name, run.itemIndex)}
      </Link>
      <span className="muted" title={run.service}>
        {run.preview ?? shortenId(run.runId ?? run.traceId)}
      </span>
    </>
  );
}

function renderOutcome({ outcome, currentStep, error, waited }: ListedRun): ReactNode {
  return (
    <>
      <Badge state={outcome} />
      <span className="muted">
        {currentStep ? (
          <>
            <Elapsed since={currentStep.start} /> in {currentStep.name}
          </>
        ) : (
          (error ?? (waited > 0 && `waited ${formatDuration(waited)}`))
        )}
      </span>
    </>
  );
}

function renderScores({ scores }: ListedRun): ReactNode {
  if (!scores) return undefined;
  const entries = Object.entries(scores);
  return (
    <>
      <span>
        {entries.slice(0, MAX_SCORES).map(([name, value]) => (
          <ScoreTag key={name} name={name} value={value} />
        ))}
      </span>
      {entries.length > MAX_SCORES && <span className="faint">+{entries.length - MAX_SCORES}</span>}
    </>
  );
}
