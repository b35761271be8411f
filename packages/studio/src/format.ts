import type { RunSummary, Score, UsageTotal } from './trace/types.ts';

const UNITS = [
  [86_400_000, 'd'],
  [3_600_000, 'h'],
  [60_000, 'min'],
  [1000, 's'],
  [1, 'ms'],
] as const;

export function formatDuration(milliseconds: number): string {
  const [unitMs, unit] = UNITS.find(([unitMs]) => milliseconds >= unitMs * 0.9995) ?? [0.001, 'µs'];
  const amount = milliseconds / unitMs;
  return `${unit === 'µs' ? Math.round(amount) : Number(amount.toPrecision(3))} ${unit}`;
}

/** A run that has not ended may have lasted longer than its spans show. */
export const formatRunDuration = ({ outcome, duration }: Pick<RunSummary, 'outcome' | 'duration'>): string =>
  `${outcome === 'unfinished' ? '≥ ' : ''}${formatDuration(duration)}`;

export const formatCount = (amount: number): string => amount.toLocaleString('en');

export const pluralize = (amount: number, noun: string): string =>
  `${formatCount(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** Shortens a random id to its first 8 characters. Returns a user-defined id unchanged. */
export const shortenId = (id: string): string => (/^[\da-f-]{32,36}$/.test(id) ? id.slice(0, 8) : id);

export function formatTokens({ inputTokens, outputTokens, tokensPartial }: UsageTotal): string | undefined {
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  const formatPart = (amount: number | undefined): string => (amount === undefined ? '?' : formatCount(amount));
  return `${tokensPartial ? '≥ ' : ''}${formatPart(inputTokens)} in · ${formatPart(outputTokens)} out`;
}

export function formatCost({ cost: dollars, costPartial }: UsageTotal): string | undefined {
  if (dollars === undefined) return undefined;
  const digits = dollars >= 1 || dollars === 0 ? 2 : dollars >= 0.001 ? 4 : 6;
  return `${costPartial ? '≥ ' : ''}$${dollars.toFixed(digits)}`;
}

export const formatScore = (value: Score['value']): string =>
  String(typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value);

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export function formatTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return isToday ? TIME_FORMAT.format(time) : `${DATE_FORMAT.format(time)}, ${TIME_FORMAT.format(time)}`;
}
