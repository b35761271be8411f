import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorMessage, SpanloomError } from '@spanloom/sink';
import { checkOptions, escapeForTerminal, is, logWarning, type OptionRules, type Rule } from '@spanloom/sink/util';
import { importFile } from './server/import-file.ts';
import { RequestDecoder } from './server/request-decoder.ts';
import { createRequestListener } from './server/routes.ts';
import { Store } from './store/store.ts';

/** Options of {@link startStudio}. */
export interface StudioOptions {
  /** The port for OTLP/HTTP and the UI. 0 selects a free port. Default: 4318. */
  port?: number;
  /** The path of the SQLite database, created if missing. Default: `':memory:'`. */
  db?: string;
  /** The paths of OTLP files to load at startup: JSON, JSON Lines or protobuf, gzipped or not, up to 256 MiB each. */
  files?: readonly string[];
  /** The number of days to keep a trace after its last span arrived. Default: 7. */
  retainDays?: number;
  /** The database size in MiB above which the oldest traces are removed. Default: 1024. */
  maxMegabytes?: number;
}

/** A running Studio server. */
export interface Studio {
  /** The URL of the UI, which is also the base URL for an OTLP exporter. */
  readonly url: string;
  /** Stops the server and closes the database. Idempotent. */
  close(this: void): Promise<void>;
}

export const DEFAULTS = { port: 4318, retainDays: 7, maxMegabytes: 1024 } as const;

const MAX_FILE_MEBIBYTES = 256;

const POSITIVE_NUMBER: Rule = {
  expected: 'a finite number > 0',
  test: (value) => Number.isFinite(value) && (value as number) > 0,
};

const OPTION_RULES: OptionRules<StudioOptions> = {
  port: is.integer(0, 65_535),
  db: is.string,
  files: is.array,
  retainDays: POSITIVE_NUMBER,
  maxMegabytes: POSITIVE_NUMBER,
};

/**
 * Starts Studio's OTLP receiver and UI on 127.0.0.1, and resolves when it is listening.
 *
 * @throws `invalid_option`, `unreadable_file`, `unusable_database` or `EADDRINUSE`.
 */
export async function startStudio(options: StudioOptions = {}): Promise<Studio> {
  checkOptions('startStudio', options, OPTION_RULES);
  const { port = DEFAULTS.port, retainDays: days = DEFAULTS.retainDays } = options;
  const { maxMegabytes: megabytes = DEFAULTS.maxMegabytes, db = ':memory:', files = [] } = options;

  // The port comes first: if an older Studio has it, the database that it is using must not be migrated.
  const server = await listenOnPort(port);
  const decoder = new RequestDecoder();
  let store: Store | undefined;
  let closePromise: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    server.close().closeAllConnections();
    await once(server, 'close');
    await decoder.close();
    await store?.close();
  };
  try {
    store = new Store(db, { days, megabytes });
    server.on('request', createRequestListener(store, decoder));
    await loadFiles(store, files);
  } catch (error) {
    await close();
    throw error;
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => (closePromise ??= close()) };
}

async function listenOnPort(port: number): Promise<Server> {
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return server;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    const message = `Port ${port} is in use, possibly by a collector or another Studio. Stop that process, or choose another port.`;
    throw new SpanloomError('EADDRINUSE', message, { cause });
  }
}

/** Loads every file that is readable, and then throws one error that names the others. */
async function loadFiles(store: Store, files: readonly string[]): Promise<void> {
  const maxBytes = MAX_FILE_MEBIBYTES * 2 ** 20;
  const failures: { message: string; cause: unknown }[] = [];
  for (const file of files) {
    try {
      if ((await stat(file)).size > maxBytes) throw new Error(`The file exceeds ${MAX_FILE_MEBIBYTES} MiB.`);
      const { warnings } = importFile(store, await readFile(file), maxBytes);
      for (const warning of warnings) logWarning(escapeForTerminal(`${file}: ${warning}`, Infinity));
    } catch (cause) {
      failures.push({ message: `Cannot open ${file}. ${errorMessage(cause)}`, cause });
    }
  }
  if (failures.length === 0) return;
  const message = failures.map((failure) => failure.message).join('\n');
  throw new SpanloomError('unreadable_file', message, { cause: failures[0]!.cause, quotesData: true });
}
