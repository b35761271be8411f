import type { Store, StoreOptions } from '@spanloom/workflow';
import { clockChecks } from './clock-checks.ts';
import { queryChecks } from './query-checks.ts';
import { CODECS } from './fixtures.ts';
import { operationChecks } from './operation-checks.ts';
import { runChecks } from './run-checks.ts';
import { writeChecks } from './write-checks.ts';

/** Returns a new, empty store that uses `options`. The test case closes it. */
export type OpenStore = (options: StoreOptions) => Store | PromiseLike<Store>;

/** One test case of {@link storeConformance}. */
export interface ConformanceCase {
  readonly name: string;
  /** Opens a store and tests it. Rejects with an `AssertionError` if the store does not conform. */
  readonly run: () => Promise<void>;
}

/**
 * Returns the test cases that every store must pass, for any test runner.
 *
 * @param openStore Called once per case.
 * @example test.for(storeConformance(memoryStore))('$name', ({ run }) => run());
 */
export function storeConformance(openStore: OpenStore): ConformanceCase[] {
  const checks = { ...writeChecks, ...queryChecks, ...clockChecks, ...runChecks, ...operationChecks };
  return Object.entries(checks).map(([name, check]) => ({
    name,
    async run() {
      const store = await openStore({ codecs: CODECS });
      await check(store).finally(() => store.close());
    },
  }));
}
