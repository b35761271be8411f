import type { ScoreData, ScoreRoute } from '@spanloom/sink';

const MAX_SCORES_PER_REQUEST = 500;
const MAX_APP_LENGTH = 193;
const MAX_LABEL_LENGTH = 200;

/** Returns the route of LLM Observability's evaluations. `apiUrl` is that of the API, not of the OTLP intake. */
export function createScoreRoute(apiUrl: string, headers: Record<string, string>): ScoreRoute {
  return {
    url: `${apiUrl}/api/intake/llm-obs/v2/eval-metric`,
    headers,
    maxItems: MAX_SCORES_PER_REQUEST,
    createBody: (scores) => ({ data: { type: 'evaluation_metric', attributes: { metrics: scores.map(toMetric) } } }),
  };
}

function toMetric({ name, value, comment, traceId, spanId, time, resource }: ScoreData): object {
  const metricType = typeof value === 'boolean' ? 'boolean' : typeof value === 'number' ? 'score' : 'categorical';
  const environment = resource['deployment.environment.name'];
  return {
    ml_app: toAppName(String(resource['service.name'])),
    label: toLabel(name),
    timestamp_ms: time,
    metric_type: metricType,
    [`${metricType}_value`]: value,
    join_on: { span: { span_id: toDecimal(spanId), trace_id: toDecimal(traceId) } },
    tags: ['source:otel', ...(environment === undefined ? [] : [`env:${String(environment)}`])],
    reasoning: comment,
  };
}

function toDecimal(hex: string): string {
  return BigInt(`0x${hex}`).toString();
}

/** Normalises a service name as Datadog does for tags. */
function toAppName(serviceName: string): string {
  return serviceName
    .toLowerCase()
    .replace(/[^\p{L}\d:./-]+/gu, '_')
    .slice(0, MAX_APP_LENGTH)
    .replace(/_$/, '');
}

/** A label has only ASCII letters, digits and `_`, and starts with a letter. */
function toLabel(name: string): string {
  const label = name.replace(/\W/g, '_');
  return (/^[a-z]/i.test(label) ? label : `score_${label}`).slice(0, MAX_LABEL_LENGTH);
}
