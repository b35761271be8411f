import { join } from 'node:path';
import { sqliteStore } from '@spanloom/sqlite';
import type { RunOptions, Store } from '@spanloom/workflow';
import type { Job, Mode } from '../harness/protocol.ts';
import type { BenchContext } from './workloads.ts';

export interface CaseContext extends BenchContext {
  /** The mode's telemetry. */
  readonly options: RunOptions;
  /** Measures the live heap. Its CPU time is excluded from the round. */
  readonly measureHeap: () => void;
}

/** A workload for Spanloom only, measured at two sizes. */
export interface Case {
  readonly name: string;
  readonly title: string;
  /** What the size counts. */
  readonly unit: string;
  readonly sizes: readonly [small: number, large: number];
  readonly modes: readonly Mode[];
  /** One span must have as many links as the size, including those counted as dropped. */
  readonly hasWideJoin?: boolean;
  readonly prepare: (size: number, context: CaseContext) => Job | Promise<Job>;
}

export const ALL_CONTENT_MODES: readonly Mode[] = ['off', 'metrics', 'redacted', 'full', 'vendors'];

export function createCaseStore({ tempDirectory }: CaseContext): Store {
  return sqliteStore(join(tempDirectory, `${crypto.randomUUID()}.db`), { synchronous: 'normal' });
}

/** Returns the same case with a SQLite store. */
export function withSqliteStore(baseCase: Case): Case {
  return {
    ...baseCase,
    name: `stored-${baseCase.name}`,
    title: `${baseCase.title}, in SQLite`,
    modes: ['off'],
    prepare: (size, context) =>
      baseCase.prepare(size, { ...context, options: { ...context.options, store: createCaseStore(context) } }),
  };
}

/** Returns text of this length, with an email address to redact in every line. */
export function createText(length: number): string {
  const line = 'Order A7 has not come, and I paid on 3 May. Please write to ann@example.com about "the refund".\n';
  return line.repeat(Math.ceil(length / line.length)).slice(0, length);
}
