import { useEffect, useState } from 'react';

export const PAGE_SIZE = 200;

const STORAGE_KEY = 'spanloom-list-position';

/** The first visible run, and the number of its pixels that are scrolled out of view. */
export interface ScrollAnchor {
  runId: string;
  offset: number;
}

export interface ListPosition {
  /** The filters, as a query string. */
  query: string;
  limit: number;
  /** While the list is scrolled, it omits the runs that started after this time, so that its rows stay still. */
  until?: number | undefined;
  anchor?: ScrollAnchor | undefined;
  cursorId?: string | undefined;
}

const readStoredPosition = (): ListPosition | null =>
  JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') as ListPosition | null;

/** Returns the URL of the list with the filters that it last had in this tab. */
export function getListHref(): string {
  const query = readStoredPosition()?.query;
  return query ? `/?${query}` : '/';
}

/** The position outlives the list, so that going back from a run restores it. A new `query` resets it. */
export function useListPosition(query: string): [ListPosition, (change: Partial<ListPosition>) => void] {
  const [stored, setStored] = useState(readStoredPosition);
  const position = stored?.query === query ? stored : { query, limit: PAGE_SIZE };
  if (position !== stored) setStored(position);
  useEffect(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored)), [stored]);
  return [position, (change) => setStored((previous) => ({ ...previous!, ...change }))];
}
