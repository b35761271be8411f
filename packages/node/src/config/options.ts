import { createNoopMeter } from '@opentelemetry/api';
import type { PushMetricExporter } from '@opentelemetry/sdk-metrics';
import type { Sampler, SpanExporter } from '@opentelemetry/sdk-trace-node';
import { spanMetrics, type MetricView } from '@spanloom/metrics';
import type { RedactionRule } from '@spanloom/redaction';
import type { Attributes, ContentPolicy, Destination, DestinationOptions } from '@spanloom/sink';
import {
  checkOption,
  checkOptions,
  DESTINATION_OPTION_RULES,
  is,
  type OptionRules,
  type Rule,
} from '@spanloom/sink/util';
import { isConsoleTree, type ConsoleTree } from './console-tree.ts';

/** An OpenTelemetry exporter with its own content policy, omitted operations or name. */
export interface ExporterDestination extends DestinationOptions {
  readonly exporter: SpanExporter;
  /** Identifies the destination in reports and warnings. The exporter's class name by default. */
  readonly name?: string | undefined;
}

/** An item of the `to` option. */
export type Target = Destination | ConsoleTree | SpanExporter | ExporterDestination;

/** An item of the `metricExporters` option. */
export interface MetricExporterOptions {
  /** An OpenTelemetry metric exporter. */
  readonly exporter: PushMetricExporter;
  /** Milliseconds between exports. 1,000 by default. */
  readonly interval?: number | undefined;
}

/** Tail sampling: the traces to export completely although the sampler dropped them. */
export interface KeepOptions {
  /** Keeps a trace in which any span failed. */
  readonly failed?: boolean | undefined;
  /** Keeps a trace in which any span, other than a session, lasted at least this many milliseconds. */
  readonly slowerThan?: number | undefined;
}

/** The options of `deliveryProcessor`. The standard `OTEL_*` variables apply wherever an option is absent. */
export interface DeliveryOptions {
  /** The resource's `service.name`. `'spanloom'` by default. */
  readonly serviceName?: string | undefined;
  /** The resource's `service.version`. Absent by default, unless `service.name` is the default too. */
  readonly serviceVersion?: string | undefined;
  /** Added to the resource. */
  readonly resourceAttributes?: Attributes | undefined;
  /** The destinations. By default `otlp()` if the environment sets an endpoint, and otherwise `consoleTree()`. */
  readonly to?: readonly Target[] | undefined;
  /** The content policy of each destination that sets none. `'hidden'` by default. */
  readonly content?: ContentPolicy | undefined;
  /** Additional masking rules for `'redacted'`: regular expressions, or functions from text to text. */
  readonly redact?: readonly RedactionRule[] | undefined;
  /** Operations to omit, such as `'message.send'`. A destination's own `omit` replaces it. */
  readonly omit?: readonly string[] | undefined;
  /** Sends what is pending when the process exits. `true` by default. */
  readonly flushOnExit?: boolean | undefined;
  /** The size limit of each destination's span queue, in encoded bytes. 64 MiB by default; a small heap lowers it. */
  readonly maxQueueBytes?: number | undefined;
}

/** The options of `createTelemetry`. The standard `OTEL_*` variables apply wherever an option is absent. */
export interface TelemetryOptions extends DeliveryOptions {
  /** Traces every run that names no `telemetry`, until `shutdown()`. One telemetry at a time can be the default. */
  readonly default?: boolean | undefined;
  /** An OpenTelemetry sampler, or the ratio of traces to keep, from 0 to 1. By default every run is kept. */
  readonly sampler?: Sampler | number | undefined;
  /** Exports failed or slow traces that the sampler dropped. */
  readonly keep?: KeepOptions | undefined;
  /** OpenTelemetry metric exporters, in addition to the destinations in `to` that accept metrics. */
  readonly metricExporters?: readonly MetricExporterOptions[] | undefined;
  /** Changes the attributes of metrics: see `addMetricAttribute`, `metricFilter` and `restrictToolNameCardinality`. */
  readonly views?: readonly MetricView[] | undefined;
  /** Sets the global providers and context, if they are unset, so that other instrumentation joins the trace. `false` by default. */
  readonly register?: boolean | undefined;
}

const EXPORTER_RULE = is.required(is.withMethod('export', 'an OpenTelemetry exporter'));

const TARGET_RULE: Rule = {
  expected: 'a destination such as otlp() or consoleTree(), with its parentheses, or a SpanExporter',
  test: (target) =>
    isConsoleTree(target) ||
    is.withMethod('endpoint', '').test(target) ||
    [target, (target as Partial<ExporterDestination> | null)?.exporter].some(EXPORTER_RULE.test),
};

const DELIVERY_RULES: OptionRules<DeliveryOptions> = {
  serviceName: is.string,
  serviceVersion: is.string,
  resourceAttributes: is.object,
  to: is.arrayOf(TARGET_RULE),
  ...DESTINATION_OPTION_RULES,
  redact: is.array,
  flushOnExit: is.boolean,
  maxQueueBytes: is.number(64 * 1024, Number.MAX_SAFE_INTEGER),
};

export function checkDeliveryOptions(options: DeliveryOptions): void {
  checkOptions('deliveryProcessor', options, DELIVERY_RULES);
  checkTargets('deliveryProcessor', options);
}

export function checkTelemetryOptions(options: TelemetryOptions): void {
  checkOptions('createTelemetry', options, {
    ...DELIVERY_RULES,
    default: is.boolean,
    sampler: is.either(is.number(0, 1), is.withMethod('shouldSample', 'an OpenTelemetry sampler')),
    keep: is.options({ failed: is.boolean, slowerThan: is.duration(0) }),
    metricExporters: is.arrayOf(is.options({ exporter: EXPORTER_RULE, interval: is.duration() })),
    views: is.array,
    register: is.boolean,
  });
  // Validates `views` even if no destination accepts metrics, and before any timer starts.
  spanMetrics(createNoopMeter(), options.views);
  checkTargets('createTelemetry', options);
}

function checkTargets(owner: string, { to = [] }: DeliveryOptions): void {
  for (const [index, target] of to.entries()) {
    if ('export' in target) continue;
    for (const key of ['content', 'omit'] as const) {
      checkOption(owner, `to[${index}].${key}`, target[key], DESTINATION_OPTION_RULES[key]);
    }
  }
}
