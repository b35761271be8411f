import { formatNames } from '@spanloom/sink/routing';

export const quote = (id: string): string => `“${id}”`;

export const quoteAll = (ids: readonly string[]): string => formatNames(ids, quote);

export const toSentence = (clause: string): string => `${clause[0]!.toUpperCase()}${clause.slice(1)}.`;
