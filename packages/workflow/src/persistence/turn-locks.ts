import type { CancellationScope } from '../runtime/cancellation-scope.ts';

/** The turns of one run queue for a session, whereas those of two runs conflict. */
export class TurnLocks {
  /** By the id of a session's row: resolves when all earlier turns have released it. */
  readonly #queues = new Map<string, Promise<unknown>>();

  /** Calls `open` when it holds the lock. The turn's `close` releases it. */
  async openTurn<Turn>(
    rowId: string,
    scope: CancellationScope,
    open: () => Turn | Promise<Turn>,
  ): Promise<Turn & { close(): void }> {
    const previous = this.#queues.get(rowId) ?? Promise.resolve();
    const { promise: closed, resolve: close } = Promise.withResolvers<void>();
    this.#queues.set(rowId, Promise.all([previous, closed]));
    try {
      await scope.race(previous);
      return { ...(await open()), close };
    } catch (error) {
      close();
      throw error;
    }
  }
}
