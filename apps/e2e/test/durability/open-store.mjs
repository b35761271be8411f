import { postgresStore } from '@spanloom/postgres';
import { sqliteStore } from '@spanloom/sqlite';

/** @param {{ path?: string, url?: string, schema?: string }} address */
export function openStore({ path, url, schema }, options = {}) {
  return path ? sqliteStore(path, { synchronous: 'normal', ...options }) : postgresStore(url, { schema, ...options });
}
