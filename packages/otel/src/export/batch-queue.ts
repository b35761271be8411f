export interface Sized {
  readonly bytes: number;
}

export interface Batch<Item> {
  /** Increases with each new batch. The halves of a split batch keep its sequence number. */
  readonly sequence: number;
  readonly createdAt: number;
  items: Item[];
  bytes: number;
  /** Accepts no more items. */
  isSealed: boolean;
  /** Has no item that may be evicted, so `evict` skips it. */
  isScanned: boolean;
  attemptCount: number;
}

export function createBatch<Item extends Sized>(items: Item[], sequence: number): Batch<Item> {
  const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
  return { sequence, createdAt: performance.now(), items, bytes, isSealed: true, isScanned: false, attemptCount: 0 };
}

/** The batches that are waiting to be sent, oldest first. */
export class BatchQueue<Item extends Sized> {
  lastSequence = 0;
  readonly #batches: Batch<Item>[] = [];

  get first(): Batch<Item> | undefined {
    return this.#batches[0];
  }

  /** Returns true if `item` started a new batch. */
  add(item: Item, maxItems: number, maxBytes: number): boolean {
    const last = this.#batches.at(-1);
    if (last && !last.isSealed && last.items.length < maxItems && last.bytes + item.bytes <= maxBytes) {
      last.items.push(item);
      last.bytes += item.bytes;
      last.isScanned = false;
      return false;
    }
    if (last) last.isSealed = true;
    this.#batches.push({ ...createBatch([item], ++this.lastSequence), isSealed: false });
    return true;
  }

  takeFirst(): Batch<Item> {
    const batch = this.#batches.shift()!;
    batch.isSealed = true;
    return batch;
  }

  /** Inserts `parts`, which have one sequence number, at their original position. */
  requeue(...parts: Batch<Item>[]): void {
    const index = this.#batches.findIndex((batch) => batch.sequence >= parts[0]!.sequence);
    this.#batches.splice(index < 0 ? this.#batches.length : index, 0, ...parts);
  }

  /**
   * Removes and returns the items that satisfy `predicate`, newest batch first, until their size reaches `minBytes`.
   * All calls with a finite `minBytes` must pass an equivalent predicate, because they skip scanned batches.
   */
  evict(predicate: (item: Item) => boolean, minBytes: number = Infinity): Batch<Item> {
    const evicted = createBatch<Item>([], 0);
    for (let index = this.#batches.length - 1; index >= 0 && evicted.bytes < minBytes; index--) {
      const batch = this.#batches[index]!;
      if (batch.isScanned && minBytes !== Infinity) continue;
      batch.isScanned = minBytes !== Infinity;
      batch.items = batch.items.filter((item) => {
        if (!predicate(item)) return true;
        evicted.items.push(item);
        evicted.bytes += item.bytes;
        batch.bytes -= item.bytes;
        return false;
      });
      if (batch.items.length === 0) this.#batches.splice(index, 1);
    }
    return evicted;
  }
}
