import { SpanloomError } from '@spanloom/workflow';
import pg from 'pg';
import type { QueryFunction } from './connection.ts';

/** The version of the table layout. The records have their own format version. */
const SCHEMA_VERSION = 1;

/** Escaped identifiers, safe to interpolate into SQL. */
export interface TableNames {
  /** If `undefined`, the connection's `search_path` applies. */
  readonly schema: string | undefined;
  readonly version: string;
  readonly rows: string;
  readonly records: string;
}

export function getTableNames(schemaName: string | undefined): TableNames {
  const schema = schemaName === undefined ? undefined : pg.escapeIdentifier(schemaName);
  const prefix = schema === undefined ? 'spanloom_' : `${schema}.spanloom_`;
  return { schema, version: `${prefix}version`, rows: `${prefix}rows`, records: `${prefix}records` };
}

const buildCreateTables = ({ version, rows, records }: TableNames): string => `
  CREATE TABLE ${version} (version integer PRIMARY KEY);
  INSERT INTO ${version} VALUES (${SCHEMA_VERSION});

  CREATE TABLE ${rows} (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    id_hash text COLLATE "C" NOT NULL,
    id text NOT NULL,
    owner text NOT NULL,
    session_hash text COLLATE "C",
    session_id text,
    status text NOT NULL,
    revision text NOT NULL,
    created_at double precision NOT NULL,
    updated_at double precision NOT NULL,
    wake_at double precision,
    summary text NOT NULL,
    UNIQUE (id_hash, kind)
  );
  CREATE INDEX spanloom_rows_by_age ON ${rows} (created_at, id_hash);
  CREATE INDEX spanloom_rows_by_status ON ${rows} (status, created_at, id_hash);
  CREATE INDEX spanloom_rows_by_session ON ${rows} (session_hash) WHERE session_hash IS NOT NULL;
  CREATE INDEX spanloom_rows_by_wake ON ${rows} (wake_at) WHERE wake_at IS NOT NULL;

  CREATE TABLE ${records} (
    row_number bigint NOT NULL REFERENCES ${rows} ON DELETE CASCADE,
    hash text COLLATE "C" PRIMARY KEY,
    key text NOT NULL,
    value text NOT NULL
  );
  CREATE INDEX spanloom_records_by_row ON ${records} (row_number);`;

interface DatabaseInfo {
  readonly encoding: string;
  readonly schema: string | null;
  readonly table: string | null;
}

const SELECT_INFO = `SELECT current_setting('server_encoding') AS encoding, to_regnamespace($1) AS schema, to_regclass($2) AS table`;

/** Creates the tables only if they are missing, so that a role without the CREATE privilege can use existing ones. */
export async function ensureSchema(query: QueryFunction, names: TableNames): Promise<void> {
  const readInfo = (): Promise<DatabaseInfo[]> => query(SELECT_INFO, [names.schema, names.version]);
  const info = (await readInfo())[0]!;
  if (info.encoding !== 'UTF8' && info.encoding !== 'SQL_ASCII') {
    const message = `The database's encoding is ${info.encoding}, which cannot represent all of Unicode. Use a UTF8 database.`;
    throw new SpanloomError('not_a_store', message);
  }
  if (info.table === null) {
    const createSchema = names.schema !== undefined && info.schema === null ? `CREATE SCHEMA ${names.schema};` : '';
    // A multi-statement query is one transaction. If replicas race, the others fail only after one has committed.
    await query(createSchema + buildCreateTables(names)).catch(async (error: unknown) => {
      if ((await readInfo())[0]!.table === null) throw error;
    });
  }
  const [stored] = await query<{ version: number }>(`SELECT max(version) AS version FROM ${names.version}`);
  if (stored!.version <= SCHEMA_VERSION) return;
  const message = `The database has schema version ${stored!.version}, but this release supports up to ${SCHEMA_VERSION}. Upgrade @spanloom/postgres.`;
  throw new SpanloomError('unsupported_format', message);
}
