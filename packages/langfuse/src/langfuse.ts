import type { Destination, DestinationOptions } from '@spanloom/sink';
import { is } from '@spanloom/sink/util';
import { isRemoteUrl, VendorSettings } from '@spanloom/sink/vendor';
import { adaptSpan, type Labels } from './adapt.ts';
import { createScoreRoutes } from './scores.ts';

const EU_CLOUD_URL = 'https://cloud.langfuse.com';
const TRACES_PATH = '/api/public/otel/v1/traces';
const ENDPOINT_PATH = /\/api\/public\/otel(?:\/v1\/traces)?$/;
const MAX_REQUEST_BYTES = 5_000_000;

/** Langfuse would replace any other name with `default`, or truncate it. */
const VALID_ENVIRONMENT = /^(?!langfuse)[\w-]{1,40}$/i;

const HINTS = {
  401: 'The keys are invalid, or belong to another region: check "publicKey", "secretKey" and "url".',
  403: 'Langfuse has suspended ingestion for this organisation, usually because its quota is exhausted.',
  404: '"url" must be the base URL of Langfuse 3.22 or later.',
  429: 'The organisation has exceeded its rate limit.',
};

/** The options of {@link langfuse}. */
export interface LangfuseOptions extends DestinationOptions {
  /** The base URL. By default `LANGFUSE_BASE_URL`, `LANGFUSE_BASEURL` or `LANGFUSE_HOST`, else the EU cloud. */
  readonly url?: string | undefined;
  /** `LANGFUSE_PUBLIC_KEY` by default. */
  readonly publicKey?: string | undefined;
  /** `LANGFUSE_SECRET_KEY` by default. */
  readonly secretKey?: string | undefined;
  /** `LANGFUSE_TRACING_ENVIRONMENT` by default. A run's `deployment.environment.name` attribute takes precedence. */
  readonly environment?: string | undefined;
  /** `LANGFUSE_RELEASE` by default. */
  readonly release?: string | undefined;
  /** Tags for every trace. A run adds its own with the attribute `langfuse.trace.tags`. */
  readonly tags?: readonly string[] | undefined;
  /** Also writes `gen_ai.prompt.{i}.*` and `gen_ai.completion.{i}.*`, for a server that predates the standard messages. */
  readonly indexedMessages?: boolean | undefined;
  /** Identifies the destination in reports and warnings. `'langfuse'` by default. */
  readonly name?: string | undefined;
}

/**
 * Creates a destination for Langfuse, for the `to` option of `createTelemetry`. It receives traces and scores.
 *
 * @throws `missing_option` if a key is missing, and `invalid_option` for an unknown or invalid option.
 */
export function langfuse(options: LangfuseOptions = {}): Destination {
  const settings = new VendorSettings('langfuse', options, {
    url: is.string,
    publicKey: is.string,
    secretKey: is.string,
    environment: is.string,
    release: is.string,
    tags: is.arrayOf(is.string),
    indexedMessages: is.boolean,
  });
  const publicKey = settings.getCredential('publicKey', 'LANGFUSE_PUBLIC_KEY');
  const secretKey = settings.getCredential('secretKey', 'LANGFUSE_SECRET_KEY');
  if (publicKey.startsWith('sk-lf-')) settings.rejectOption('publicKey', 'a public key (pk-lf-), not a secret key');
  const configuredUrl = settings.getOptional('url', 'LANGFUSE_BASE_URL', 'LANGFUSE_BASEURL', 'LANGFUSE_HOST');
  const baseUrl = settings.parseBaseUrl(configuredUrl ?? EU_CLOUD_URL, ENDPOINT_PATH);
  const url = baseUrl + TRACES_PATH;

  const environment = settings.getOptional('environment', 'LANGFUSE_TRACING_ENVIRONMENT');
  if (environment !== undefined && !VALID_ENVIRONMENT.test(environment)) {
    settings.rejectOption('environment', 'up to 40 letters, digits, "-" and "_", not starting with "langfuse"');
  }
  const { tags = [], indexedMessages = false } = options;
  const labels: Labels = { environment, tags: [...tags] };

  const authorization = `Basic ${Buffer.from(`${publicKey}:${secretKey}`).toString('base64')}`;
  return {
    ...settings.getCommonFields(),
    resourceAttributes: { 'langfuse.release': settings.getOptional('release', 'LANGFUSE_RELEASE') },
    hints: HINTS,
    resumedRunsAsRoots: true,
    endpoint(signal) {
      if (signal !== 'traces') return undefined;
      // Without the ingestion version, a span can take ten minutes to appear.
      const headers = { authorization, 'x-langfuse-ingestion-version': '4', 'x-langfuse-sdk-name': 'spanloom' };
      return { url, headers, gzip: isRemoteUrl(url), maxRequestBytes: MAX_REQUEST_BYTES };
    },
    scoreRoutes: () => createScoreRoutes(baseUrl, { authorization, 'x-langfuse-sdk-name': 'spanloom' }, environment),
    adapt: (span) => adaptSpan(span, labels, indexedMessages),
  };
}
