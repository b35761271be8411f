import { AsyncLocalStorage } from 'node:async_hooks';

/**
 * Creates accessors for an `AsyncLocalStorage` that all copies of a package share, as when a framework bundles its
 * instrumentation file apart from its routes. The global is added by the first `getStorage`, and never by `getStore`.
 */
export function createSharedStorage<Store>(name: string): {
  getStorage(): AsyncLocalStorage<Store>;
  getStore(): Store | undefined;
} {
  const key = Symbol.for(`spanloom.${name}`);
  const globals = globalThis as Record<symbol, AsyncLocalStorage<Store> | undefined>;
  return {
    getStorage: () => (globals[key] ??= new AsyncLocalStorage()),
    getStore: () => globals[key]?.getStore(),
  };
}
