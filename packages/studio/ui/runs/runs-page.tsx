import { FolderOpen } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { RunList } from '../../src/trace/types.ts';
import { formatCount, pluralize } from '../../src/format.ts';
import { TopBar } from '../shell/top-bar.tsx';
import { useApi } from '../shell/use-api.ts';
import { useDebouncedValue } from '../shell/use-debounced-value.ts';
import { FileOutcomes } from './file-outcomes.tsx';
import { Filters } from './filters.tsx';
import { PAGE_SIZE, useListPosition } from './list-position.ts';
import { RunTable } from './run-table.tsx';
import { useFileUpload } from './use-file-upload.ts';

export function RunsPage(): ReactNode {
  const [filters] = useSearchParams();
  const query = useDebouncedValue(filters.toString());
  const [{ limit, until, ...position }, updatePosition] = useListPosition(query);
  const { data, error, offline } = useApi<RunList>(`runs?limit=${limit}&until=${until ?? ''}&${query}`);
  const { uploadFiles, outcomes, dismiss } = useFileUpload();
  const fileInput = useRef<HTMLInputElement>(null);
  const grid = useRef<HTMLDivElement>(null);
  const nextLimit = data?.more ? data.runs.length + PAGE_SIZE : 0;
  // Between two queries of which one is invalid, the filters keep their options.
  const [options, setOptions] = useState(data);
  if (data && data !== options) setOptions(data);

  return (
    <div
      className="page"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        uploadFiles(event.dataTransfer.files);
      }}
    >
      <title>Spanloom Studio</title>
      <TopBar offline={offline} />
      <main className="runs">
        <div className="runs-head">
          <h1>Runs</h1>
          <Filters
            names={options?.names ?? []}
            scoreNames={options?.scoreNames ?? []}
            onLeave={() => grid.current?.focus()}
          />
          <button className="button" onClick={() => fileInput.current?.click()}>
            <FolderOpen /> Open a file
          </button>
          <input
            ref={fileInput}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              uploadFiles(target.files);
              target.value = '';
            }}
          />
        </div>
        {error && (
          <p role="alert" className="callout" data-state="failed">
            {error}
          </p>
        )}
        <FileOutcomes outcomes={outcomes} onDismiss={dismiss} />
        {data && data.runs.length > 0 && (
          <RunTable
            key={query}
            list={data}
            grid={grid}
            position={position}
            onPositionChange={updatePosition}
            onEndReached={() => nextLimit > limit && updatePosition({ limit: nextLimit })}
          />
        )}
        {data?.runs.length === 0 &&
          (data.names.length > 0 ? (
            <p className="empty">
              No run matches.{filters.has('q') && ' A search finds whole words; end one with * to match its start.'}
            </p>
          ) : (
            <Welcome />
          ))}
        {data && (
          <footer>
            <span>
              {data.more ? `The newest ${formatCount(data.runs.length)} runs` : pluralize(data.runs.length, 'run')}
            </span>
            <span>
              Kept for {pluralize(data.retention.days, 'day')}, up to {formatCount(data.retention.megabytes)} MiB
            </span>
          </footer>
        )}
      </main>
    </div>
  );
}

function Welcome(): ReactNode {
  return (
    <div className="empty">
      <img src="/logo.svg" alt="" />
      <h2>Waiting for a run</h2>
      <p>Point any OpenTelemetry exporter here, and runs appear as they happen.</p>
      <pre>OTEL_EXPORTER_OTLP_ENDPOINT={location.origin}</pre>
      <p>Or name the destination in code, with content, to read conversations too.</p>
      <pre>{`createTelemetry({ to: [otlp({ url: '${location.origin}', content: 'redacted' })] })`}</pre>
      <p>You can also drop an OTLP file on this page.</p>
    </div>
  );
}
