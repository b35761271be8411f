import type { RunStatus } from '../common/result.ts';
import { loadCodec, type Codecs } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import { listOpenRequests } from '../runtime/request-records.ts';
import { findRunRow, type Row, type StoreBackend } from './backend.ts';
import { isAboutToBeRenewed } from './held-leases.ts';
import type { RunInfo } from './run-info.ts';
import type { RunWriter } from './run-writer.ts';
import type { SessionStorage } from './session-storage.ts';
import { StoreClock } from './store-clock.ts';
import { readSummary } from './summary.ts';

/** This process's side of one store. */
export class StoreClient {
  readonly backend: StoreBackend;
  readonly codecs: Codecs | undefined;
  readonly clock: StoreClock;
  /** By run id: the runs that this process is executing, or for which it still has results to write. */
  readonly writers: Map<string, RunWriter> = new Map();
  /** A write has succeeded, so an error now is an outage and not a wrong configuration. */
  hasWritten = false;

  constructor(backend: StoreBackend, codecs: Codecs | undefined) {
    this.backend = backend;
    this.codecs = codecs;
    this.clock = new StoreClock(backend);
  }

  get sessions(): SessionStorage {
    const { backend } = this;
    return {
      read: (kind, id) => backend.read(kind, id),
      find: (query, page) => backend.find(query, page),
      write: (write) => backend.write(write),
      remove: (query) => backend.remove(query),
      findRun: (runId) => this.findRun(runId),
    };
  }

  /** A run that this process is executing is never an orphan, even if a blocked event loop let its lease expire. */
  async getStatus(row: Row): Promise<RunStatus> {
    const { id, status, wakeAt } = row;
    if (status !== 'running' || wakeAt === undefined || this.writers.get(id)?.isExecuting) return status as RunStatus;
    if (isAboutToBeRenewed(row)) return 'running';
    return wakeAt <= (this.clock.estimate() ?? (await this.clock.read())) ? 'orphaned' : 'running';
  }

  async findRun(runId: string): Promise<RunInfo | undefined> {
    const row = await findRunRow(this.backend, runId);
    return row && (await this.toRunInfo(row));
  }

  async toRunInfo(row: Row): Promise<RunInfo> {
    const codec = await loadCodec(this.codecs);
    const summary = readSummary(codec, row);
    const { span, userId, attributes, usage, outputs, error, recoveries } = summary;
    const updatedAt = new Date(row.updatedAt);
    const requests =
      summary.requests ??
      listOpenRequests(JournalNode.restore(new WriteBuffer(codec), (await this.backend.read('run', row.id))?.records));
    return {
      runId: row.id,
      workflow: row.owner,
      status: await this.getStatus(row),
      sessionId: row.sessionId,
      userId,
      attributes,
      traceId: span?.traceId,
      spanId: span?.spanId,
      // Format 1 did not store `createdAt`.
      requests: requests
        .filter(({ deadline }) => !deadline || deadline.getTime() > Date.now())
        .map((request) => ({ ...request, createdAt: request.createdAt ?? updatedAt })),
      usage,
      outputs,
      output: outputs?.at(-1),
      error,
      recoveries,
      createdAt: new Date(row.createdAt),
      updatedAt,
    };
  }
}
