import { quoteExternalText } from '@spanloom/otel/pipeline';
import type { Destination, Endpoint, Signal } from '@spanloom/sink';
import { createOptionError } from '@spanloom/sink/util';

const DEFAULT_TIMEOUT_MS = 10_000;

/** Certificates for an HTTPS or gRPC connection, as PEM text. */
export interface TlsOptions {
  /** The certificate authority to trust. */
  readonly ca?: string | undefined;
  /** The client certificate. */
  readonly cert?: string | undefined;
  /** The private key of the client certificate. */
  readonly key?: string | undefined;
}

export interface TlsEndpoint extends Endpoint {
  readonly tls?: TlsOptions | undefined;
}

/** An endpoint that is validated and has its defaults. It contains credentials, so store it only in private fields. */
export interface ResolvedEndpoint extends TlsEndpoint {
  readonly signal: Signal;
  readonly timeout: number;
  /** The host and port: the only part of the URL that a warning may show. */
  readonly host: string;
  readonly hints: Destination['hints'];
  /** Quotes the receiver's message for a warning, without this endpoint's credentials. */
  readonly quoteText: (text: string) => string;
}

export function parseHttpUrl(url: string | URL, owner: string, option: string): URL {
  const parsed = URL.parse(String(url));
  if (parsed?.protocol === 'http:' || parsed?.protocol === 'https:') return parsed;
  throw createOptionError(owner, option, 'a URL that starts with http:// or https://, such as http://localhost:4318');
}

/** Returns `undefined` if `destination` does not accept `signal`. */
export function resolveEndpoint(destination: Destination, signal: Signal): ResolvedEndpoint | undefined {
  const endpoint = destination.endpoint(signal);
  return endpoint && completeEndpoint(destination, endpoint, signal);
}

/** Validates one endpoint of `destination`, and adds its defaults. */
export function completeEndpoint(destination: Destination, endpoint: TlsEndpoint, signal: Signal): ResolvedEndpoint {
  const url = parseHttpUrl(endpoint.url, destination.name, 'url');
  const headers = normalizeHeaders(endpoint.headers ?? {}, destination.name);
  const headerSecrets = Object.values(headers).flatMap(extractSecrets);
  const secrets = [url.username, url.password, ...url.searchParams.values(), ...headerSecrets];
  return {
    ...endpoint,
    url: url.href,
    headers,
    signal,
    timeout: endpoint.timeout ?? DEFAULT_TIMEOUT_MS,
    host: url.host,
    hints: destination.hints,
    quoteText: (text) => quoteExternalText(text, secrets),
  };
}

function normalizeHeaders(headers: Record<string, string>, owner: string): Record<string, string> {
  const http = process.getBuiltinModule('node:http');
  const entries = Object.entries(headers).map(([name, value], index): [string, string] => {
    // An invalid name may be a misplaced credential, so the error shows its index.
    let option = `headers[${index}]`;
    try {
      http.validateHeaderName(name);
      option = `headers.${name}`;
      http.validateHeaderValue(name, value);
    } catch {
      throw createOptionError(owner, option, 'a valid HTTP name and value, without line breaks and in Latin-1');
    }
    return [name.toLowerCase(), `${value}`];
  });
  return Object.fromEntries(entries);
}

function extractSecrets(headerValue: string): string[] {
  const [scheme, token] = headerValue.split(' ');
  if (token === undefined) return [headerValue];
  return [token, ...(scheme === 'Basic' ? Buffer.from(token, 'base64').toString().split(':') : [])];
}
