import { flattenTree, type Row } from './row.ts';

/** Beyond this, incomplete traces are printed, so that a run that never ends uses bounded memory. */
const MAX_PENDING_ROWS = 100_000;

/** The rows whose parent span has not ended yet. Children end first, so each span finds its children here. */
export class PendingRows {
  readonly #byParentId = new Map<string, { readonly traceId: string; readonly rows: Row[] }>();
  /** Includes the descendants of the pending rows. */
  #rowCount = 0;

  get isFull(): boolean {
    return this.#rowCount > MAX_PENDING_ROWS;
  }

  add(traceId: string, parentId: string, row: Row): void {
    this.#byParentId.getOrInsert(parentId, { traceId, rows: [] }).rows.push(row);
    this.#rowCount++;
  }

  takeChildren(spanId: string): Row[] {
    const rows = this.#byParentId.get(spanId)?.rows ?? [];
    this.#byParentId.delete(spanId);
    return rows;
  }

  /** Stops counting the descendants of `root`, whose tree is complete. */
  releaseTree(root: Row): void {
    this.#rowCount -= flattenTree(root).length - 1;
  }

  /** Removes and returns all rows, grouped by trace. */
  takeAll(): [traceId: string, rows: Row[]][] {
    const byTraceId = Map.groupBy(this.#byParentId.values(), (siblings) => siblings.traceId);
    this.#byParentId.clear();
    this.#rowCount = 0;
    return Array.from(byTraceId, ([traceId, groups]) => [traceId, groups.flatMap((group) => group.rows)]);
  }
}
