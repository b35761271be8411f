import { openExistingDatabase } from '../store/open-database.ts';
import { createRunFilter, type RunQuery } from '../store/run-filter.ts';
import { RunReader } from '../store/run-reader.ts';
import { toRunDetail, toRunEntry, type RunDetail, type RunEntry } from './reports.ts';

/** Each query has a connection of its own, so that a long-lived MCP server sees a database that is created later. */
function withReader<Result>(path: string, query: (reader: RunReader) => Result): Result {
  const db = openExistingDatabase(path);
  try {
    return query(new RunReader(db));
  } finally {
    db.close();
  }
}

/** `owner` is the command or tool that an `invalid_option` error names. */
export function queryRuns(path: string, owner: string, query: RunQuery): { runs: RunEntry[]; more: boolean } {
  const filter = createRunFilter(owner, query);
  const { runs, more } = withReader(path, (reader) => reader.listRuns(filter));
  return { runs: runs.map(toRunEntry), more };
}

export function queryRun(path: string, id: string): RunDetail {
  return withReader(path, (reader) => {
    const run = reader.getRun(id);
    if (!run) throw new Error(`${path} has no run with the run id or trace id "${id}".`);
    return toRunDetail(run, (span) => reader.getSpan(span.traceId ?? run.summary.traceId, span.id));
  });
}
