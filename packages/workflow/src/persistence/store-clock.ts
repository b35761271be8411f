import type { StoreBackend } from './backend.ts';

const MAX_OFFSET_AGE_MS = 60_000;

/** If the process's two clocks drift further apart, one was adjusted or the machine was suspended. */
const MAX_DRIFT_MS = 250;

/** The clock of a store, by which all processes time their leases. A backend that has none uses the process's. */
export class StoreClock {
  readonly #backend: StoreBackend;
  #offsetMs = 0;
  #lastRead = { wallTime: -Infinity, monotonicTime: -Infinity };
  #reading: Promise<number> | undefined;

  constructor(backend: StoreBackend) {
    this.#backend = backend;
  }

  /** Queries the store. Concurrent calls share one query. */
  async read(): Promise<number> {
    if (!this.#backend.now) return Date.now();
    return await (this.#reading ??= this.#backend
      .now()
      .then((time) => {
        this.#lastRead = { wallTime: Date.now(), monotonicTime: performance.now() };
        this.#offsetMs = time - Date.now();
        return time;
      })
      .finally(() => (this.#reading = undefined)));
  }

  /** Returns the store's time without a query, or `undefined` if the last query is too old to derive it from. */
  estimate(): number | undefined {
    const now = Date.now();
    if (!this.#backend.now) return now;
    const ageMs = performance.now() - this.#lastRead.monotonicTime;
    const isFresh = ageMs < MAX_OFFSET_AGE_MS && Math.abs(now - this.#lastRead.wallTime - ageMs) < MAX_DRIFT_MS;
    return isFresh ? now + this.#offsetMs : undefined;
  }
}
