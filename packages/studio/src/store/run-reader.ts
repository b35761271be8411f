import { buildRunGraph } from '../graph/graph.ts';
import type { RunView } from '../graph/types.ts';
import { mergeConversation, readMessages, type Message } from '../trace/messages.ts';
import { compareByStart, isRun } from '../trace/tree.ts';
import type { RunList, RunSummary, Span, SpanDetail } from '../trace/types.ts';
import type { Database } from './database.ts';
import { DefinitionResolver } from './definitions.ts';
import { findRun, findRunsOfTraces, findSpan } from './find-run.ts';
import { listRuns } from './list-runs.ts';
import type { RunFilter } from './run-filter.ts';
import { SpanReader } from './span-reader.ts';
import { summarizeStaleTraces } from './summaries.ts';

/** The queries that the page, the command line and MCP share. They never add or remove a trace. */
export class RunReader {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  listRuns(filter: RunFilter): Omit<RunList, 'retention'> {
    return this.#read((db) => listRuns(db, filter));
  }

  listRunsOfTraces(traceIds: Iterable<string>): RunSummary[] {
    return this.#read((db) => findRunsOfTraces(db, traceIds));
  }

  getRun(id: string): RunView | undefined {
    return this.#read((db) => {
      const run = findRun(db, id);
      if (!run) return undefined;
      const { tree, ...fields } = run;
      const definitions = new DefinitionResolver(db);
      const graph = buildRunGraph(tree, run.summary.outcome, (span) => definitions.find(span));
      return { ...fields, spans: tree.spans, graph };
    });
  }

  getSpan(traceId: string, spanId: string): SpanDetail | undefined {
    return this.#db.readSnapshot(() => findSpan(this.#db, new SpanReader(this.#db), traceId, spanId));
  }

  /** Returns the messages of all model calls of an agent's span and its resumes, without those of its sub-agents. */
  getConversation(traceId: string, spanId: string): Message[] | undefined {
    return this.#read((db) => {
      const tree = findRun(db, `${traceId}-${spanId}`)?.tree;
      const agent = tree?.get(spanId);
      if (!tree || !agent) return undefined;
      const calls: Span[] = [];
      tree.walk(tree.children(tree.isResume(agent) ? tree.parent(agent)! : agent), (span) => {
        if (span.role === 'model') calls.push(span);
        return span.role !== 'model' && span.role !== 'tool' && (!isRun(span) || tree.isResume(span));
      });
      const reader = new SpanReader(db);
      const details = calls
        .sort(compareByStart)
        .flatMap((call) => findSpan(db, reader, call.traceId ?? traceId, call.id) ?? []);
      return mergeConversation(details.map(readMessages));
    });
  }

  /** Brings the summaries up to date, and then runs `query`. */
  #read<Result>(query: (db: Database) => Result): Result {
    summarizeStaleTraces(this.#db);
    return this.#db.readSnapshot(() => query(this.#db));
  }
}
