import { guard } from '@spanloom/sink';
import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { loadCodec } from '../journal/codec.ts';
import { findRunRow, iterateRows, type StoreBackend } from './backend.ts';
import { cancelRun, emitCancelSpan } from './cancel-run.ts';
import { trimCopiedItems } from './pinned-items.ts';
import { pruneStore } from './prune.ts';
import type { RunInfo } from './run-info.ts';
import { AUXILIARY_STATUSES, PINNED_STATUS } from './session-storage.ts';
import { StoreClient } from './store-client.ts';
import type { OpenRequest, RequestFilter, RunFilter, Store, StoreOptions } from './store.ts';
import { deleteRecording, loadRecording } from './stored-recording.ts';
import { readSummary } from './summary.ts';

/** A query with an undefined id would match every row. */
const REQUIRED_ID = is.required(is.string);

const STATUS_RULE = is.oneOf(
  'running',
  'orphaned',
  'paused',
  'completed',
  'no-output',
  'failed',
  'aborted',
  'cancelled',
);

const REQUEST_FILTER_RULES: OptionRules<RequestFilter> = {
  workflow: is.string,
  sessionId: is.string,
  userId: is.string,
};

const RUN_FILTER_RULES: OptionRules<RunFilter> = {
  ...REQUEST_FILTER_RULES,
  status: is.either(STATUS_RULE, is.arrayOf(STATUS_RULE)),
  limit: is.integer(1),
  after: { expected: 'a run from an earlier page', test: (run) => is.date.test((run as RunInfo | null)?.createdAt) },
};

/** Creates a store on a database backend. Test a new backend with `storeConformance` from `@spanloom/testing`. */
export function createStore(backend: StoreBackend, options: StoreOptions = {}): Store {
  checkOptions('store', options, { codecs: is.object, lease: is.duration() });
  const { codecs, lease } = options;
  const client = new StoreClient(backend, codecs);

  async function list(filter: RunFilter = {}): Promise<RunInfo[]> {
    checkOptions('store.list', filter, RUN_FILTER_RULES);
    const { workflow, sessionId, userId, status, limit = 100, after } = filter;
    const codec = await loadCodec(codecs);
    const expectedStatuses = status === undefined ? undefined : [status].flat();
    const statuses = expectedStatuses?.map((each) => (each === 'orphaned' ? 'running' : each));
    const cursor = after && { id: after.runId, createdAt: after.createdAt.getTime() };
    const runs: RunInfo[] = [];
    for await (const row of iterateRows(backend, { kind: 'run', owner: workflow, sessionId, statuses }, cursor)) {
      if (userId !== undefined && readSummary(codec, row).userId?.toString() !== userId) continue;
      const run = await client.toRunInfo(row);
      if ((!expectedStatuses || expectedStatuses.includes(run.status)) && runs.push(run) >= limit) break;
    }
    return runs;
  }

  return {
    codecs,
    lease,
    '~backend': backend,
    '~client': client,
    close: () => backend.close(),
    [Symbol.asyncDispose]: () => backend.close(),
    list,
    prune: (pruneOptions) => pruneStore(client, pruneOptions),

    async inspect(runId) {
      checkOption('store.inspect', 'runId', runId, REQUIRED_ID);
      return await client.findRun(runId);
    },

    async getRecording(runId) {
      checkOption('store.getRecording', 'runId', runId, REQUIRED_ID);
      return await loadRecording(client, runId);
    },

    async requests(filter = {}) {
      checkOptions('store.requests', filter, REQUEST_FILTER_RULES);
      const paused = await list({ ...filter, status: 'paused', limit: Infinity });
      return paused.flatMap(({ runId, workflow, sessionId, userId, requests }) =>
        requests.map((request): OpenRequest => ({ ...request, runId, workflow, sessionId, userId })),
      );
    },

    async cancel(runId, cancelOptions = {}) {
      checkOption('store.cancel', 'runId', runId, REQUIRED_ID);
      checkOptions('store.cancel', cancelOptions, { telemetry: is.any });
      const codec = await loadCodec(codecs);
      const row = await cancelRun(backend, codec, runId);
      if (row && cancelOptions.telemetry) emitCancelSpan(guard(cancelOptions.telemetry), row, readSummary(codec, row));
      return row !== undefined;
    },

    async deleteRun(runId) {
      checkOption('store.deleteRun', 'runId', runId, REQUIRED_ID);
      const row = await findRunRow(backend, runId);
      const codec = await loadCodec(codecs);
      if (row) await cancelRun(backend, codec, runId);
      if (row?.sessionId !== undefined) {
        // The run's row goes last, so that a retry after a failure still finds its session.
        await deleteRecording(backend, runId);
        await trimCopiedItems(backend, codec, row.sessionId);
      }
      // `remove` is called without a row too, because an earlier call may have deleted it and then failed to erase its text.
      return (await backend.remove({ kind: 'run', id: runId })) > 0;
    },

    async deleteSession(sessionId) {
      checkOption('store.deleteSession', 'sessionId', sessionId, REQUIRED_ID);
      const statuses = [...AUXILIARY_STATUSES, PINNED_STATUS];
      const auxiliaryRows = await Array.fromAsync(iterateRows(backend, { sessionId, statuses }));
      return Math.max(0, (await backend.remove({ sessionId })) - auxiliaryRows.length);
    },
  };
}
