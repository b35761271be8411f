import { availableParallelism, cpus, totalmem } from 'node:os';

export const MIB = 1024 * 1024;

export const formatRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export function formatTable(heading: readonly string[], rows: readonly (readonly string[])[] = []): string {
  return [heading, heading.map(() => '---'), ...rows].map(formatRow).join('\n');
}

export const formatNumber = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
export const formatInteger = (value: number): string => Math.round(value).toLocaleString('en-US');
export const formatMebibytes = (bytes: number): string => `${formatNumber(bytes / MIB)} MiB`;
export const formatVerdict = (isMet: boolean): string => (isMet ? 'met' : '**missed**');

export function formatDuration(microseconds: number): string {
  if (microseconds < 10_000) return `${formatNumber(microseconds)} µs`;
  return microseconds < 1e6 ? `${formatNumber(microseconds / 1e3)} ms` : `${formatNumber(microseconds / 1e6)} s`;
}

export function getMedian(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

export function describeHardware(): string {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${formatInteger(totalmem() / MIB / 1024)} GiB`;
  return `${machine}, ${process.platform} ${process.arch}, Node ${process.versions.node}.`;
}
