import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { createStore, type Store, type StoreOptions } from '@spanloom/workflow';
import { createConnection, isUrlOrPool, type PostgresPool, type QueryFunction } from './connection.ts';
import { QueryQueue } from './query-queue.ts';
import { ensureSchema, getTableNames } from './schema.ts';
import { createTableOperations } from './tables.ts';

/** Options of {@link postgresStore}. */
export interface PostgresStoreOptions extends StoreOptions {
  /** The schema of the store's tables, created if missing. Default: the connection's `search_path`. */
  readonly schema?: string | undefined;
  /**
   * Uses prepared statements for writes, which speeds up checkpoints. Default: `false`, because some connection poolers
   * reject them.
   */
  readonly prepare?: boolean | undefined;
  /** Timeout in ms for each query, from when it has a connection. Deletions have no timeout. Default: 30,000. */
  readonly queryTimeout?: number | undefined;
}

/** PostgreSQL silently truncates a longer identifier, so two stores could end up sharing their tables. */
const MAX_IDENTIFIER_BYTES = 63;

const URL_OR_POOL = is.required({ expected: 'a postgres:// URL or a pg Pool', test: isUrlOrPool });

const OPTION_RULES: OptionRules<PostgresStoreOptions> = {
  schema: { expected: `an identifier of 1 to ${MAX_IDENTIFIER_BYTES} bytes`, test: isIdentifier },
  prepare: is.boolean,
  queryTimeout: is.duration(),
  lease: is.duration(),
  codecs: is.object,
};

/**
 * Creates a PostgreSQL store, which replicas can share. It connects and creates its tables on first use.
 *
 * @param urlOrPool A `postgres://` URL, or a `pg.Pool`, which `close()` leaves open.
 * @throws `invalid_option`. A connection failure rejects the store's operations with `store_unavailable`.
 */
export function postgresStore(urlOrPool: string | PostgresPool, options: PostgresStoreOptions = {}): Store {
  checkOption('postgresStore', 'urlOrPool', urlOrPool, URL_OR_POOL);
  checkOptions('postgresStore', options, OPTION_RULES);
  const { schema, prepare = false, queryTimeout = 30_000, ...storeOptions } = options;
  const names = getTableNames(schema);
  const connection = createConnection(urlOrPool, { prepare, queryTimeout });
  let schemaReady: Promise<void> | undefined;

  const query: QueryFunction = async (...statement) => {
    await (schemaReady ??= ensureSchema(connection.query, names).catch((error: unknown) => {
      // Retry on the next call, when the server may be available.
      schemaReady = undefined;
      throw error;
    }));
    return await connection.query(...statement);
  };
  const queue = new QueryQueue(connection.poolSize);
  return createStore({ ...createTableOperations(queue, query, names), close: connection.close }, storeOptions);
}

function isIdentifier(value: unknown): boolean {
  return typeof value === 'string' && /^[^\0]+$/.test(value) && Buffer.byteLength(value) <= MAX_IDENTIFIER_BYTES;
}
