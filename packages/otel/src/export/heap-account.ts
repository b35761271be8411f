const MIB = 1024 * 1024;
/** V8's heap limit includes the young generation, of up to this size, in which nothing stays. */
const MAX_YOUNG_GENERATION_BYTES = 96 * MIB;
/** The share of the old generation that all buffered telemetry of the process may take. */
const BUDGET_SHARE = 0.6;
/** The share that one account may take of what the others leave, so that a failing destination starves no other. */
const ACCOUNT_SHARE = 2 / 3;

/** The objects of a span's copy, beyond its strings. */
const HEAP_BYTES_PER_ITEM = 300;
/** A string that has one character outside Latin-1 takes two bytes for each. Keys, which are shared, take none. */
const HEAP_BYTES_PER_ENCODED_BYTE = 1.5;

let budgetBytes: number | undefined;
let totalHeapBytes = 0;

const estimateHeapBytes = (count: number, bytes: number): number =>
  count * HEAP_BYTES_PER_ITEM + bytes * HEAP_BYTES_PER_ENCODED_BYTE;

function computeBudget(): number {
  const limit = process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
  return Math.max(limit - MAX_YOUNG_GENERATION_BYTES, limit / 4) * BUDGET_SHARE;
}

/** Counts the items of one buffer against a budget that all buffers of the process share, so that none exhausts the heap. */
export class HeapAccount {
  count = 0;
  /** The encoded size of the items. */
  bytes = 0;

  /** Negative numbers release items. */
  add(count: number, bytes: number): void {
    this.count += count;
    this.bytes += bytes;
    totalHeapBytes += estimateHeapBytes(count, bytes);
  }

  /** Returns the encoded size that the heap allows this buffer, if its items and one more of `itemBytes` are typical. */
  getMaxBytes(itemBytes: number): number {
    const othersHeapBytes = totalHeapBytes - estimateHeapBytes(this.count, this.bytes);
    const allowedHeapBytes = ((budgetBytes ??= computeBudget()) - othersHeapBytes) * ACCOUNT_SHARE;
    const bytes = this.bytes + itemBytes;
    return (bytes * allowedHeapBytes) / estimateHeapBytes(this.count + 1, bytes);
  }
}
