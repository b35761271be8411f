import { Worker } from 'node:worker_threads';

/** Starts a thread without the application's flags and `NODE_OPTIONS`, such as `--import` and `--input-type`. */
export const startWorker = (url: URL): Worker => new Worker(url, { execArgv: [], env: {} });
