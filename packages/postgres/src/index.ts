export type { PostgresPool } from './connection.ts';
export { postgresStore, type PostgresStoreOptions } from './postgres-store.ts';
