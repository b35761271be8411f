import { parseKeyPairsIntoRecord } from '@opentelemetry/core';
import { errorType, type Destination, type DestinationOptions, type Protocol, type Signal } from '@spanloom/sink';
import { checkOptions, createOptionError, DESTINATION_OPTION_RULES, is, isLoopback } from '@spanloom/sink/util';
import { parseHttpUrl, type TlsEndpoint, type TlsOptions } from './endpoint.ts';
import { getEnvChoice, getEnvExporters, getEnvNumber, getEnvString } from './environment.ts';

const PREFIX = 'OTEL_EXPORTER_OTLP';
const SIGNALS: readonly Signal[] = ['traces', 'metrics', 'logs'];
const PROTOCOLS: readonly Protocol[] = ['http/protobuf', 'http/json', 'grpc'];
const COMPRESSIONS = ['gzip', 'none'] as const;

/** The options of {@link otlp}. Each absent option is read from its `OTEL_EXPORTER_OTLP_*` variable. */
export interface OtlpOptions extends DestinationOptions {
  /** A base URL, `http://localhost:4318` by default. One that ends in `/v1/traces` is used unchanged, for traces only. */
  readonly url?: string | URL | undefined;
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** `'http/protobuf'` by default. `'grpc'` needs the package `@grpc/grpc-js`. */
  readonly protocol?: Protocol | undefined;
  /** The signals to send. All three by default. */
  readonly signals?: readonly Signal[] | undefined;
  /** The timeout of one request, in milliseconds, after which it is retried. 10,000 by default. */
  readonly timeout?: number | undefined;
  /** `'gzip'` by default, and `'none'` for a loopback address. */
  readonly compression?: 'gzip' | 'none' | undefined;
  /** The aggregation temporality of metrics. `'cumulative'` by default. */
  readonly temporality?: 'cumulative' | 'delta' | undefined;
  /** A custom certificate authority, or a client certificate. */
  readonly tls?: TlsOptions | undefined;
  /** Identifies the destination in reports and warnings. `'otlp'` by default. */
  readonly name?: string | undefined;
}

/**
 * Creates a destination for any OTLP receiver, such as a Collector, Jaeger, Grafana or Honeycomb. It reads the
 * environment when it is called.
 *
 * @throws `invalid_option` for an unknown or invalid option, or an invalid URL or certificate path in the environment.
 */
export function otlp(options: OtlpOptions = {}): Destination {
  checkOptions('otlp', options, {
    url: is.any,
    headers: {
      expected: 'a plain object',
      test: (value) => is.object.test(value) && !(Symbol.iterator in Object(value)),
    },
    protocol: is.oneOf(...PROTOCOLS),
    signals: is.arrayOf(is.oneOf(...SIGNALS)),
    timeout: is.duration(),
    compression: is.oneOf(...COMPRESSIONS),
    temporality: is.oneOf('cumulative', 'delta'),
    tls: is.object,
    name: is.string,
    ...DESTINATION_OPTION_RULES,
  });
  const endpoints = new Map(SIGNALS.map((signal) => [signal, createEndpoint(signal, options)]));
  if (options.signals?.length && !endpoints.values().some(Boolean)) {
    throw createOptionError('otlp', 'signals', 'a signal for which "url" or the environment has an endpoint');
  }
  const preference = getEnvChoice(`${PREFIX}_METRICS_TEMPORALITY_PREFERENCE`, ['cumulative', 'delta', 'lowmemory']);
  return {
    name: options.name ?? 'otlp',
    content: options.content,
    omit: options.omit,
    temporality: options.temporality ?? (preference === 'lowmemory' ? 'delta' : preference),
    endpoint: (signal) => endpoints.get(signal),
  };
}

/** Creates the `otlp()` that is used without a `to` option, for the signals whose `OTEL_*_EXPORTER` allows it. */
export function createDefaultOtlp(): Destination {
  const destination = otlp();
  const signals = SIGNALS.filter((signal) => getEnvExporters(signal)?.includes('otlp') ?? true);
  return {
    ...destination,
    endpoint: (signal) => (signals.includes(signal) ? destination.endpoint(signal) : undefined),
  };
}

export function hasEnvEndpoint(): boolean {
  return SIGNALS.some((signal) => getEnvString(getVariableName(signal, 'ENDPOINT')) !== undefined);
}

/** Returns the name of the signal's own variable if that is set, else of the general one. */
function getVariableName(signal: Signal, setting: string): string {
  const signalVariable = `${PREFIX}_${signal.toUpperCase()}_${setting}`;
  return getEnvString(signalVariable) === undefined ? `${PREFIX}_${setting}` : signalVariable;
}

function createEndpoint(signal: Signal, options: OtlpOptions): TlsEndpoint | undefined {
  // A destination that the code names always gets traces: `OTEL_TRACES_EXPORTER` only chooses the default of `to`.
  const isEnabled =
    options.signals?.includes(signal) ?? (signal === 'traces' || !getEnvExporters(signal)?.includes('none'));
  if (!isEnabled) return undefined;
  const protocol = options.protocol ?? getEnvChoice(getVariableName(signal, 'PROTOCOL'), PROTOCOLS) ?? 'http/protobuf';
  const explicitUrl = options.url === undefined ? undefined : parseHttpUrl(options.url, 'otlp', 'url');
  const url = explicitUrl ? toSignalUrl(explicitUrl, signal) : getEnvUrl(signal, protocol);
  if (!url) return undefined;

  const compression = options.compression ?? getEnvChoice(getVariableName(signal, 'COMPRESSION'), COMPRESSIONS);
  // Credentials in the environment belong to the endpoint in the environment, if it has one.
  const envOrigins = SIGNALS.map((each) => URL.parse(getEnvString(getVariableName(each, 'ENDPOINT')) ?? '')?.origin);
  const usesEnvCredentials = !explicitUrl || !hasEnvEndpoint() || envOrigins.includes(url.origin);
  return {
    url: url.href,
    protocol,
    headers: { ...(usesEnvCredentials && getEnvHeaders(signal)), ...options.headers },
    gzip: compression ? compression === 'gzip' : !isLoopback(url.hostname),
    timeout: options.timeout ?? getEnvNumber(getVariableName(signal, 'TIMEOUT')),
    tls: options.tls ?? (usesEnvCredentials ? readEnvCertificates(signal) : undefined),
  };
}

/** Appends the path of `signal` to `baseUrl`. Returns `undefined` if that already ends in another signal's path. */
function toSignalUrl(baseUrl: URL, signal: Signal): URL | undefined {
  const pathSignal = /\/v1\/(traces|metrics|logs)\/?$/.exec(baseUrl.pathname)?.[1];
  if (pathSignal) return pathSignal === signal ? baseUrl : undefined;
  baseUrl.pathname = `${baseUrl.pathname.replace(/\/$/, '')}/v1/${signal}`;
  return baseUrl;
}

function getEnvUrl(signal: Signal, protocol: Protocol): URL | undefined {
  const name = getVariableName(signal, 'ENDPOINT');
  let text = getEnvString(name);
  if (text === undefined) {
    const defaultUrl = new URL(`http://localhost:${protocol === 'grpc' ? 4317 : 4318}`);
    return hasEnvEndpoint() ? undefined : toSignalUrl(defaultUrl, signal);
  }
  if (protocol === 'grpc' && !text.includes('://')) {
    text = `${getEnvString(getVariableName(signal, 'INSECURE'))?.toLowerCase() === 'true' ? 'http' : 'https'}://${text}`;
  }
  const url = parseHttpUrl(text, 'otlp', name);
  return name === `${PREFIX}_ENDPOINT` ? toSignalUrl(url, signal) : url;
}

function getEnvHeaders(signal: Signal): Record<string, string> {
  const generalHeaders = parseKeyPairsIntoRecord(getEnvString(`${PREFIX}_HEADERS`));
  return { ...generalHeaders, ...parseKeyPairsIntoRecord(getEnvString(getVariableName(signal, 'HEADERS'))) };
}

function readEnvCertificates(signal: Signal): TlsOptions {
  const [ca, cert, key] = ['CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'].map((setting) => {
    const name = getVariableName(signal, setting);
    const path = getEnvString(name);
    try {
      return path && process.getBuiltinModule('node:fs').readFileSync(path, 'utf8');
    } catch (error) {
      throw createOptionError('otlp', name, `the path of a readable PEM file (${errorType(error)})`);
    }
  });
  return { ca, cert, key };
}
