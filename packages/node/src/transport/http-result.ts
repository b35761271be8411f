import type { ExportResult } from '@spanloom/otel/pipeline';
import { parseRetryAfter } from '@spanloom/sink/util';
import type { ResolvedEndpoint } from '../config/endpoint.ts';
import type { HttpResponse } from './http-client.ts';

const RETRYABLE_STATUSES = new Set([429, 502, 503, 504]);

const STATUS_HINTS: Record<number, string> = {
  400: 'It could not parse the request. Check the protocol',
  401: 'The key is missing or invalid. Check the credentials or headers',
  403: 'The key is not authorised. Check its permissions, project and region',
  404: 'Check the URL: it must be the base URL of an OTLP receiver',
  405: 'Check the URL: it does not accept OTLP',
  413: 'Its size limit is below that of one truncated record. Raise the limit',
  415: "It does not support this encoding. Check the protocol, or set compression: 'none'",
  429: 'Its rate limit is exceeded. Sample, or omit operations',
};

const NETWORK_HINTS: Record<string, string> = {
  ECONNREFUSED: 'refused the connection. Is the collector running, and on that port?',
  ENOTFOUND: 'is not a known host. Check the URL',
  EAI_AGAIN: 'could not be resolved. Check the URL and DNS',
  ETIMEDOUT: 'did not respond in time',
  ECONNRESET: 'closed the connection without a response. Check the port, and whether it expects http or https',
  EPIPE: 'closed the connection without a response',
};

/** Configuration errors, which a retry would only repeat. */
const CONFIGURATION_HINTS: readonly (readonly [errorCode: RegExp, hint: string])[] = [
  [/^HPE_/, "did not respond in HTTP/1.1. If that is a gRPC port (usually 4317), use 4318 or set protocol: 'grpc'"],
  [/CERT|SIGNATURE/, 'failed the certificate check. Set OTEL_EXPORTER_OTLP_CERTIFICATE or NODE_EXTRA_CA_CERTS'],
  [/^EPROTO$|SSL|TLS/, 'failed the TLS handshake. Check whether it expects http or https'],
  [/^ERR_(INVALID|ACCESS_DENIED|PROXY_INVALID)/, 'could not be requested. Check the proxy settings and permissions'],
];

export function classifyNetworkError(code: string, { host }: ResolvedEndpoint): ExportResult {
  const hint = CONFIGURATION_HINTS.find(([pattern]) => pattern.test(code))?.[1];
  if (hint) return { kind: 'rejected', error: { code: 'connection', reason: `${host} (${code}) ${hint}` } };
  const reason = `${host} (${code}) ${NETWORK_HINTS[code] ?? 'is unreachable'}`;
  const wasInterrupted = code === 'ETIMEDOUT' || code === 'ECONNRESET' || code === 'EPIPE';
  return { kind: 'retry', wasInterrupted, error: { code: code === 'ETIMEDOUT' ? 'timeout' : 'unreachable', reason } };
}

/** Returns `undefined` for a success. */
export function classifyResponse(response: HttpResponse, endpoint: ResolvedEndpoint): ExportResult | undefined {
  const { status, headers } = response;
  const { host } = endpoint;
  if (status < 300) {
    // Some receivers label an empty or JSON body as HTML, so the body is tested and not the content type.
    const isWebPage = /^\s*<(!doctype|html)/i.test(Buffer.from(response.body.subarray(0, 64)).toString());
    const reason = `${host} responded with a web page. The URL is probably that of its UI, not of its OTLP receiver`;
    return isWebPage ? { kind: 'rejected', error: { code: 'not_otlp', reason } } : undefined;
  }
  const reason = `${host} responded with ${status}${quoteBody(response, endpoint)}. ${getHint(status, endpoint)}`;
  const error = { code: `http_${status}`, reason };
  if (!RETRYABLE_STATUSES.has(status)) return { kind: status === 413 ? 'too-large' : 'rejected', error };
  return { kind: 'retry', error, retryAfterMs: parseRetryAfter(headers['retry-after']) };
}

function getHint(status: number, { hints, signal }: ResolvedEndpoint): string {
  if (hints?.[status]) return hints[status];
  if (status < 400) return 'Redirects are not followed, because they could leak the key. Use the final URL';
  if ((status === 404 || status === 405) && signal !== 'traces') {
    return `Check the URL. If it accepts no ${signal}, list the signals that it does, as in otlp({ signals: ['traces'] })`;
  }
  return STATUS_HINTS[status] ?? (status >= 500 ? 'It is down or overloaded. See its logs' : 'See its logs');
}

/** Only a validation error is quoted. An authentication error often repeats a part of the key. */
function quoteBody({ status, body }: HttpResponse, { quoteText }: ResolvedEndpoint): string {
  if (status !== 400 && status !== 422) return '';
  const rawText = Buffer.from(body).toString();
  const text = rawText.replace(/[\p{Cc}\ufffd]+/gu, ' ').trim();
  return text && !text.startsWith('<') ? ` (${quoteText(text)})` : '';
}
