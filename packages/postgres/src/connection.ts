import { isSpanloomError, SpanloomError } from '@spanloom/workflow';
import { hashSqlKey } from '@spanloom/workflow/sql';
import pg from 'pg';

/** The subset of `pg.Pool` that the store uses. */
export interface PostgresPool {
  readonly totalCount: number;
  readonly options?: { readonly max?: number | undefined };
  query(statement: { text: string; name?: string; values: unknown[] }): Promise<{ readonly rows: unknown[] }>;
  on(event: 'error', listener: () => void): unknown;
  listeners(event: 'error'): unknown[];
}

export interface ConnectionSettings {
  readonly prepare: boolean;
  readonly queryTimeout: number;
}

/** Runs one statement and returns its rows. A `frequent` statement may be prepared. A `long` one has no timeout. */
export type QueryFunction = <Result>(text: string, values?: unknown[], kind?: 'frequent' | 'long') => Promise<Result[]>;

export interface Connection {
  /** Retries after a transient error, such as a lost connection, so the statement must be idempotent. */
  readonly query: QueryFunction;
  readonly poolSize: number;
  readonly close: () => Promise<void>;
}

const CONNECT_TIMEOUT_MS = 10_000;

const DEFAULT_POOL_SIZE = 10;

/** After a server restart, each idle connection of the pool may fail once. */
const MAX_ATTEMPTS = DEFAULT_POOL_SIZE + 2;

/** A pool rejects with this if others have held all its connections for its `connectionTimeoutMillis`. */
const POOL_WAIT_MESSAGE = 'timeout exceeded when trying to connect';

/** Serialization failure, deadlock, and the codes of a terminated connection. */
const TRANSIENT_ERROR_CODES = new Set(['40001', '40P01', '57P01', '57P02', '57P05', 'ECONNRESET', 'EPIPE']);

export function createConnection(urlOrPool: string | PostgresPool, settings: ConnectionSettings): Connection {
  const ownedPool = typeof urlOrPool === 'string' ? createPool(urlOrPool) : undefined;
  const pool: PostgresPool = ownedPool ?? (urlOrPool as PostgresPool);
  // A pool emits `error` when an idle connection breaks. Without a listener, that would terminate the process.
  if (!pool.listeners('error').includes(ignoreError)) pool.on('error', ignoreError);
  let closePromise: Promise<void> | undefined;

  return {
    async query<Result>(text: string, values: unknown[] = [], kind?: 'frequent' | 'long') {
      const timeoutConfig = kind !== 'long' && { query_timeout: settings.queryTimeout };
      // The name is a hash of the SQL text, because stores in several schemas may share a pool.
      const nameConfig = settings.prepare && kind === 'frequent' && { name: `spanloom_${hashSqlKey(text)}` };
      for (let failureCount = 0; ;) {
        if (closePromise) throw new SpanloomError('store_closed', 'This PostgreSQL store is closed. Open a new one.');
        try {
          return (await pool.query({ text, values, ...timeoutConfig, ...nameConfig })).rows as Result[];
        } catch (error) {
          if ((error as Error).message === POOL_WAIT_MESSAGE) continue;
          if (++failureCount === MAX_ATTEMPTS || !isTransient(error)) throw createUnavailableError(error);
        }
      }
    },
    poolSize: pool.options?.max ?? DEFAULT_POOL_SIZE,
    close: () => (closePromise ??= ownedPool?.end() ?? Promise.resolve()),
  };
}

function createPool(url: string): pg.Pool {
  return new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    fallback_application_name: 'spanloom',
    keepAlive: true,
    allowExitOnIdle: true,
  });
}

export function isUrlOrPool(value: unknown): boolean {
  // For an empty or malformed URL, pg would fall back to a server on localhost.
  if (typeof value === 'string') return /^(postgres(ql)?|socket):\/|^\//.test(value);
  const pool = value as Partial<PostgresPool> | null;
  // `totalCount` distinguishes a pool from a single client, which cannot reconnect.
  return typeof pool?.query === 'function' && typeof pool.totalCount === 'number';
}

function isTransient(error: unknown): boolean {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? message === 'Connection terminated unexpectedly' : TRANSIENT_ERROR_CODES.has(code);
}

function createUnavailableError(cause: unknown): SpanloomError {
  // If every address of a host refuses the connection, the error has a code but no message.
  const { code, message } = cause as NodeJS.ErrnoException;
  const text = `The PostgreSQL query failed: ${message || code}. Check the store's URL, the server and the role's privileges.`;
  return new SpanloomError('store_unavailable', text, { cause, quotesData: true });
}

/** True if a query failed without an error response, which has a `severity`, from the server. */
export function isUnreachableError(error: unknown): boolean {
  return isSpanloomError(error, 'store_unavailable') && !('severity' in Object(error.cause));
}

function ignoreError(): void {}
