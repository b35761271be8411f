// Helpers for store backends on SQL databases.
export { buildSqlClauses, fromSqlRow, hashSqlKey, SQL_COLUMNS, toSqlRow, type SqlRow } from './persistence/sql.ts';
