import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { safeToShow } from '@spanloom/workflow';

export interface Order {
  readonly id: string;
  readonly item: string;
  /** In euros. */
  readonly total: number;
  readonly status: 'packing' | 'shipped' | 'delivered';
}

export interface Parcel {
  readonly place: string;
  readonly daysLeft: number;
}

/** The backend systems that the desk uses. Implement it with your own. */
export interface Shop {
  findOrder(id: string): Promise<Order | undefined>;
  trackParcel(orderId: string): Promise<Parcel | undefined>;
  /** A second call with the same `idempotencyKey` has no effect. */
  refund(orderId: string, amount: number, idempotencyKey: string): Promise<void>;
}

export class ArchiveOffline extends Error {}

const ORDERS: readonly Order[] = [
  { id: 'A1001', item: 'steel kettle', total: 59, status: 'shipped' },
  { id: 'A1002', item: 'glass teapot', total: 34.5, status: 'delivered' },
  { id: 'A1003', item: 'set of four cups', total: 28, status: 'packing' },
  { id: 'A1004', item: 'tin of green tea', total: 12.9, status: 'shipped' },
];

const PARCELS = new Map<string, Parcel>([
  ['A1001', { place: 'the Leipzig depot', daysLeft: 2 }],
  ['A1004', { place: 'your local depot', daysLeft: 1 }],
]);

/** Looking up this order always fails, so that the demo has a failure to trace. */
const ARCHIVED_ORDER_ID = 'A17';

/** Creates a shop with sample data. It writes each refund to a file in `directory`. */
export function createSampleShop(directory: string): Shop {
  return {
    async findOrder(id) {
      // Telemetry hides an error's message unless `safeToShow` marks it as free of private data.
      if (id === ARCHIVED_ORDER_ID) throw safeToShow(new ArchiveOffline('The archive of old orders is offline.'));
      return ORDERS.find((order) => order.id === id);
    },
    trackParcel: async (orderId) => PARCELS.get(orderId),
    async refund(orderId, amount, idempotencyKey) {
      await mkdir(directory, { recursive: true });
      await writeFile(join(directory, `${idempotencyKey}.json`), JSON.stringify({ orderId, amount }));
    },
  };
}
