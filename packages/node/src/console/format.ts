export type Style = 'plain' | 'bold' | 'dim' | 'red' | 'yellow';

export type Styler = (style: Style, text: string) => string;

export function createStyler(hasColor: boolean): Styler {
  const { styleText } = process.getBuiltinModule('node:util');
  return (style, text) =>
    hasColor && style !== 'plain' && text ? styleText(style, text, { validateStream: false }) : text;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 0.05) return '<0.1 ms';
  if (milliseconds < 9.95) return `${milliseconds.toFixed(1)} ms`;
  if (milliseconds < 999.5) return `${milliseconds.toFixed(0)} ms`;
  if (milliseconds < 120_000) return `${(milliseconds / 1000).toFixed(milliseconds < 10_000 ? 2 : 1)} s`;
  return `${(milliseconds / 60_000).toFixed(1)} min`;
}

export function formatNumber(value: number | undefined): string {
  return value?.toLocaleString('en-US') ?? '?';
}

export function formatCount(count: number, singular: string, plural: string): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

export function formatCost(dollars: number): string {
  return `$${dollars.toFixed(4)}`;
}
