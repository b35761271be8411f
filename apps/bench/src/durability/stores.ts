import { postgresStore } from '@spanloom/postgres';
import { sqliteStore } from '@spanloom/sqlite';
import { createStore, type Store } from '@spanloom/workflow';

/** A store's location, as plain data that another process can open. */
export type Address =
  | { readonly path: string; readonly synchronous: 'normal' | 'full' }
  | { readonly url: string; readonly schema: string; readonly prepare?: boolean };

export function openStore(address: Address, lease?: number): Store {
  return 'path' in address
    ? sqliteStore(address.path, { synchronous: address.synchronous, lease })
    : postgresStore(address.url, { schema: address.schema, prepare: address.prepare, lease });
}

/** Calls `onWrite` with the number of characters in each write. */
export function withWriteMeter(store: Store, onWrite: (size: number) => void): Store {
  const backend = store['~backend'];
  return createStore(
    {
      ...backend,
      write(write) {
        let size = write.row.summary.length;
        for (const [key, text] of write.records) size += key.length + (text?.length ?? 0);
        onWrite(size);
        return backend.write(write);
      },
    },
    { lease: store.lease },
  );
}
