import { wrapInRunError } from '../common/errors.ts';
import { toIdPath } from '../common/path.ts';
import { CancellationScope, GRACE_PERIOD_MS } from './cancellation-scope.ts';
import type { ExecutionContext } from './execution.ts';

/** The shared outcome of concurrent executions: the tasks of a step, or the children of one `runChildren` call. */
export class SiblingGroup {
  /** The parent scope of the executions. A failure aborts it. */
  readonly scope: CancellationScope;
  isSuspended = false;
  readonly #context: ExecutionContext;
  #failure: { readonly index: number; readonly id: string; readonly error: unknown } | undefined;

  constructor(context: ExecutionContext) {
    this.scope = new CancellationScope(context.scope);
    this.#context = context;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined || this.#context.scope.aborted;
  }

  get failedId(): string | undefined {
    return this.#failure?.id;
  }

  /** Of several failures, the one with the lowest `index` becomes the group's error. */
  fail(index: number, id: string, error: unknown): void {
    const { run, path, driver, scope } = this.#context;
    if (scope.aborted || (this.#failure && this.#failure.index < index)) return;
    this.#failure = { index, id, error: wrapInRunError(run.id, [...toIdPath(path), id], error) };
    // Under a driver the siblings have run in other processes, and their results must still be recorded.
    if (!driver) this.scope.abort(this.#failure.error, GRACE_PERIOD_MS);
  }

  throwIfFailed(): void {
    this.#context.scope.throwIfAborted();
    if (this.#failure) throw this.#failure.error;
  }
}
