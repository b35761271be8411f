import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount, pluralize, shortenId } from '../../src/format.ts';
import type { ImportResult } from '../../src/trace/types.ts';
import { toRunHref } from '../shell/links.ts';
import type { FileOutcome } from './use-file-upload.ts';

export function FileOutcomes({ outcomes, onDismiss }: { outcomes: FileOutcome[]; onDismiss: () => void }): ReactNode {
  if (outcomes.length === 0) return null;
  return (
    <div className="file-outcomes">
      <ul aria-label="Files">
        {outcomes.map(({ name, result, error }, index) => (
          <li
            key={index}
            className="callout"
            data-state={!result ? 'failed' : result.warnings.length > 0 ? 'no_output' : 'completed'}
          >
            {result ? (
              <Imported name={name} result={result} />
            ) : (
              <p role="alert">
                <b>Cannot open {name}.</b> {error}
              </p>
            )}
          </li>
        ))}
      </ul>
      <button className="icon-button" aria-label="Dismiss" title="Dismiss" onClick={onDismiss}>
        <X />
      </button>
    </div>
  );
}

function Imported({ name, result }: { name: string; result: ImportResult }): ReactNode {
  const { spanCount, logCount, runCount, runs, warnings } = result;
  const contents = spanCount > 0 ? pluralize(spanCount, 'span') : pluralize(logCount, 'log record');
  return (
    <>
      <p>
        <b>{name}</b>: {contents} in {runCount > 0 ? pluralize(runCount, 'run') : 'no run'}.{' '}
        {runs.map((run) => (
          <Link key={run.id} className="link" href={toRunHref(run.id)}>
            {run.name} {shortenId(run.runId ?? run.traceId)}
          </Link>
        ))}
        {runCount > runs.length && <span className="muted">and {formatCount(runCount - runs.length)} more</span>}
      </p>
      {warnings.map((warning) => (
        <p key={warning} role="alert">
          {warning}
        </p>
      ))}
    </>
  );
}
