// The entry point of a `Checkpointer`'s thread. Each message is the path of a database.
import { pathToFileURL } from 'node:url';
import { parentPort } from 'node:worker_threads';
import { Database } from './database.ts';

parentPort!.on('message', (path: string) => {
  // A file that has been deleted is not created again.
  const db = new Database(`${pathToFileURL(path).href}?mode=rw`);
  try {
    db.execute('PRAGMA wal_checkpoint(PASSIVE)');
  } finally {
    db.close();
  }
  parentPort!.postMessage(undefined);
});
