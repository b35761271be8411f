// The leases that this process holds, through any store object.
import type { Row } from './backend.ts';

/** By lease token: returns `true` if the lease is overdue only because the event loop was blocked. */
export const heldLeases: Map<string, () => boolean> = new Map();

export function getLeaseToken({ revision }: Row): string {
  return revision.split(':', 1)[0]!;
}

export function isAboutToBeRenewed(row: Row): boolean {
  return heldLeases.get(getLeaseToken(row))?.() ?? false;
}
