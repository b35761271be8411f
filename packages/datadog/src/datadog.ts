import type { Destination, DestinationOptions, Endpoint, Signal } from '@spanloom/sink';
import { is } from '@spanloom/sink/util';
import { isRemoteUrl, VendorSettings } from '@spanloom/sink/vendor';
import { adaptSpan } from './adapt.ts';
import { createScoreRoute } from './scores.ts';

const DEFAULT_SITE = 'datadoghq.com';

/** An allowlist, so that a misspelled site cannot send the key to another host. */
const SITES = [
  DEFAULT_SITE,
  'us3.datadoghq.com',
  'us5.datadoghq.com',
  'datadoghq.eu',
  'ap1.datadoghq.com',
  'ap2.datadoghq.com',
  'uk1.datadoghq.com',
];

const ENDPOINT_PATH = /\/v1\/traces$/;
const MIB = 1024 * 1024;

/** Datadog keeps one of the points with the same second and tags, so the resource's instance id must be a tag. */
const METRIC_CONFIG = JSON.stringify({ resource_attributes_as_tags: true });

const HINTS = {
  401: 'The key is invalid: "apiKey" must be an API key, not an application key.',
  403: 'The key is invalid, or belongs to another Datadog site: check "apiKey" and "site".',
  404: '"url" must be the base URL of an OTLP/HTTP receiver. To send to Datadog directly, set "site" instead.',
};

/** The options of {@link datadog}. */
export interface DatadogOptions extends DestinationOptions {
  /** `DD_API_KEY` by default. */
  readonly apiKey?: string | undefined;
  /** Such as `datadoghq.eu`. By default `DD_SITE`, else `datadoghq.com`. */
  readonly site?: string | undefined;
  /** The base URL of an Agent, a Collector or a proxy, in place of the site's hosts. It receives scores too. */
  readonly url?: string | undefined;
  /** The application's name in LLM Observability. By default `DD_LLMOBS_ML_APP`, else the service name. */
  readonly mlApp?: string | undefined;
  /** The `env` tag. `DD_ENV` by default. */
  readonly environment?: string | undefined;
  /** Sends metrics. `true` by default. */
  readonly metrics?: boolean | undefined;
  /** Sends logs. `false` by default, because Datadog bills for them separately. */
  readonly logs?: boolean | undefined;
  /** Identifies the destination in reports and warnings. `'datadog'` by default. */
  readonly name?: string | undefined;
}

const OPTION_RULES = {
  apiKey: is.string,
  site: is.string,
  url: is.string,
  mlApp: is.string,
  environment: is.string,
  metrics: is.boolean,
  logs: is.boolean,
};

/**
 * Creates a destination for Datadog LLM Observability, for the `to` option of `createTelemetry`.
 *
 * @throws `missing_option` if there is no API key, and `invalid_option` for an unknown or invalid option.
 */
export function datadog(options: DatadogOptions = {}): Destination {
  const settings = new VendorSettings('datadog', options, OPTION_RULES);
  const keyHeader = { 'dd-api-key': settings.getCredential('apiKey', 'DD_API_KEY') };
  const configuredUrl = settings.getOptional('url');
  const getBaseUrl = (subdomain: string): string =>
    settings.parseBaseUrl(configuredUrl ?? `https://${subdomain}.${getSite(settings)}`, ENDPOINT_PATH);
  const baseUrl = getBaseUrl('otlp');
  const apiUrl = getBaseUrl('api');
  const { metrics = true, logs = false } = options;

  function getEndpoint(signal: Signal): Endpoint | undefined {
    const url = `${baseUrl}/v1/${signal}`;
    switch (signal) {
      case 'traces':
        return { url, headers: { ...keyHeader, 'dd-otlp-source': 'llmobs' }, maxRequestBytes: 15 * MIB };
      case 'metrics':
        return metrics
          ? { url, headers: { ...keyHeader, 'dd-otel-metric-config': METRIC_CONFIG }, gzip: isRemoteUrl(url) }
          : undefined;
      case 'logs':
        return logs ? { url, headers: { ...keyHeader }, maxRequestBytes: 5 * MIB } : undefined;
    }
  }

  return {
    ...settings.getCommonFields(),
    resourceAttributes: {
      dd_llmobs_enabled: true,
      // Datadog uses the service name as the application's name.
      'service.name': settings.getOptional('mlApp', 'DD_LLMOBS_ML_APP'),
      'deployment.environment.name': settings.getOptional('environment', 'DD_ENV'),
    },
    temporality: 'delta',
    upDownCountersAsGauges: true,
    hints: HINTS,
    endpoint: getEndpoint,
    scoreRoutes: () => [createScoreRoute(apiUrl, { ...keyHeader })],
    adapt: adaptSpan,
  };
}

function getSite(settings: VendorSettings<DatadogOptions>): string {
  const site = settings.getOptional('site', 'DD_SITE')?.toLowerCase() ?? DEFAULT_SITE;
  const expected = `a site with LLM Observability, here or in DD_SITE: ${SITES.join(', ')}. For any other, set "url"`;
  return SITES.includes(site) ? site : settings.rejectOption('site', expected);
}
