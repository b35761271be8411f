import { Attr, Metric } from '@spanloom/semconv';
import { checkOption, checkOptions, is, type Rule } from '@spanloom/sink/util';

/** Changes the attributes of Spanloom's metrics before they are recorded, so it works on any provider. */
export type MetricView =
  | { readonly type: 'filter'; readonly metric: string; readonly keys: ReadonlySet<string> }
  | {
      readonly type: 'restrict';
      readonly key: string;
      readonly allowed: ReadonlySet<string>;
      readonly fallback: string;
    }
  | {
      readonly type: 'add';
      readonly key: string;
      readonly metrics: ReadonlySet<string>;
      readonly allowed: ReadonlySet<string> | undefined;
      readonly maxValues: number;
      readonly fallback: string;
    };

/** The options of {@link addMetricAttribute}. */
export interface MetricAttributeOptions {
  /** The values to record. By default the first `maxValues` distinct ones that this process sees. */
  readonly allowed?: Iterable<string> | undefined;
  /** Without `allowed`: the number of distinct values to record, up to 1,000. 100 by default. */
  readonly maxValues?: number | undefined;
  /** Recorded in place of any other value. `'other'` by default. */
  readonly fallback?: string | undefined;
  /** The names of the metrics that get the attribute. By default cost, token usage, and the durations of runs and agents. */
  readonly metrics?: readonly string[] | undefined;
}

const METRIC_NAME_RULE = is.oneOf(...Object.values(Metric).map((metric) => metric.name));
const DEFAULT_METRICS = [Metric.cost, Metric.tokenUsage, Metric.runDuration, Metric.agentDuration].map(
  ({ name }) => name,
);
const ID_KEYS: readonly unknown[] = [Attr.runId, Attr.sessionId, Attr.userId, Attr.conversationId];

const VIEW_RULE: Rule = {
  expected: 'the result of metricFilter(), addMetricAttribute() or restrictToolNameCardinality()',
  test: (view) => ['filter', 'restrict', 'add'].includes((view as MetricView)?.type),
};

/**
 * Creates a view that drops every attribute of the metric `name` except `keysToRetain`. Points whose remaining
 * attributes are equal are merged.
 *
 * @throws `invalid_option` if Spanloom has no metric `name`.
 */
export function metricFilter(name: string, keysToRetain: Iterable<string>): MetricView {
  checkOption('metricFilter', 'name', name, is.required(METRIC_NAME_RULE));
  return { type: 'filter', metric: name, keys: toStringSet('metricFilter', 'keysToRetain', keysToRetain) };
}

/** Creates a view that records every tool name outside `allowed` as `fallback`. Spans keep the original name. */
export function restrictToolNameCardinality(allowed: Iterable<string>, fallback = 'filtered'): MetricView {
  const names = toStringSet('restrictToolNameCardinality', 'allowed', allowed);
  return { type: 'restrict', key: Attr.toolName, allowed: names, fallback };
}

/**
 * Creates a view that copies the attribute `key` of a run, such as its tenant, to metrics. The number of its values is
 * bounded, because each one multiplies the series.
 *
 * @throws `invalid_option` for an invalid option, or if `key` is that of a run, session or user id.
 */
export function addMetricAttribute(key: string, options: MetricAttributeOptions = {}): MetricView {
  const owner = 'addMetricAttribute';
  checkOption(owner, 'key', key, {
    isRequired: true,
    expected: 'the name of an attribute other than a run, session or user id',
    test: (value) => is.nonEmptyString.test(value) && !ID_KEYS.includes(value),
  });
  checkOptions(owner, options, {
    allowed: is.any,
    maxValues: is.integer(1, 1_000),
    fallback: is.string,
    metrics: is.arrayOf(METRIC_NAME_RULE),
  });
  const { maxValues = 100, fallback = 'other', metrics = DEFAULT_METRICS } = options;
  const allowed = options.allowed === undefined ? undefined : toStringSet(owner, 'allowed', options.allowed);
  return { type: 'add', key, metrics: new Set(metrics), allowed, maxValues, fallback };
}

export function checkViews(views: readonly MetricView[]): void {
  checkOption('spanMetrics', 'views', views, is.arrayOf(VIEW_RULE));
}

function toStringSet(owner: string, parameter: string, values: Iterable<string>): ReadonlySet<string> {
  // A string is iterable too, but would yield its characters.
  const array = is.object.test(values) && Symbol.iterator in values ? [...values] : values;
  checkOption(owner, parameter, array, {
    ...is.required(is.arrayOf(is.string)),
    expected: 'an array or a set of strings',
  });
  return new Set(array);
}
