import { DataPointType, type Histogram, type MetricData, type ResourceMetrics } from '@opentelemetry/sdk-metrics';
import { Attr, Metric } from '@spanloom/semconv';
import { escapeForTerminal } from '@spanloom/sink/util';
import { formatCost, formatDuration, formatNumber, type Styler } from './format.ts';

const MAX_SERIES = 5;
/** Applied to each attribute value, so that a long name does not displace the status after it. */
const MAX_VALUE_LENGTH = 36;

/** Attributes that every line of a metric would repeat. */
const OMITTED_KEYS: ReadonlySet<string> = new Set([
  Attr.providerName,
  Attr.responseModel,
  Attr.operationName,
  Attr.mcpProtocolVersion,
  Attr.networkTransport,
  Attr.serverAddress,
  Attr.serverPort,
]);

/** Attributes that identify what was measured, which are printed before statuses. */
const LEADING_KEYS: readonly string[] = [
  Attr.workflowId,
  Attr.executorId,
  Attr.edgeGroupId,
  Attr.agentName,
  Attr.requestModel,
  Attr.toolName,
  Attr.destination,
];

const getRank = (key: string): number => (LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length);

interface Series {
  readonly label: string;
  readonly total: number;
  readonly text: string;
}

/** Renders each metric with its largest series. Returns `undefined` if nothing was measured. */
export function renderMetrics({ scopeMetrics }: ResourceMetrics, applyStyle: Styler): string | undefined {
  const tables = scopeMetrics
    .flatMap((scope) => scope.metrics)
    .filter(({ descriptor, dataPoints }) => descriptor.name !== Metric.activeRuns.name && dataPoints.length > 0)
    .map((metric) => ({ metric, series: formatSeries(metric).slice(0, MAX_SERIES) }));
  if (tables.length === 0) return undefined;
  const width = Math.max(...tables.flatMap(({ series }) => series.map(({ label }) => label.length)));
  const lines = [applyStyle('bold', 'metrics')];
  for (const { metric, series } of tables) {
    lines.push(`  ${escapeForTerminal(metric.descriptor.name, 100)}`);
    for (const { label, text } of series) lines.push(`    ${applyStyle('dim', label.padEnd(width))}  ${text}`);
    const hiddenCount = metric.dataPoints.length - series.length;
    if (hiddenCount > 0) lines.push(applyStyle('dim', `    … ${formatNumber(hiddenCount)} more`));
  }
  return lines.join('\n');
}

/** Returns the series of a metric, largest first. */
function formatSeries({ dataPoints, dataPointType, descriptor }: MetricData): Series[] {
  const series = dataPoints.map(({ attributes, value }): Series => {
    const values = Object.keys(attributes)
      .filter((key) => !OMITTED_KEYS.has(key))
      .sort((a, b) => getRank(a) - getRank(b))
      .map((key) => escapeForTerminal(String(attributes[key]), MAX_VALUE_LENGTH));
    const label = values.join(' · ') || 'all';
    if (dataPointType === DataPointType.SUM || dataPointType === DataPointType.GAUGE) {
      const total = value as number;
      return { label, total, text: descriptor.name === Metric.cost.name ? formatCost(total) : formatNumber(total) };
    }
    const { count, sum = 0, max = 0 } = value as Histogram;
    if (descriptor.unit !== 's') return { label, total: sum, text: `${formatNumber(sum)} in all` };
    const mean = formatDuration((sum / count) * 1000);
    const text = count === 1 ? mean : `${formatNumber(count)} × ${mean}, longest ${formatDuration(max * 1000)}`;
    return { label, total: sum, text };
  });
  return series.sort((a, b) => b.total - a.total);
}
