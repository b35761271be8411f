import type * as Grpc from '@grpc/grpc-js';
import type { ExportResult, Transport } from '@spanloom/otel/pipeline';
import { errorType, type Signal } from '@spanloom/sink';
import type { ResolvedEndpoint } from '../config/endpoint.ts';
import { USER_AGENT } from '../version.ts';
import type { Codec } from './codec.ts';
import { readRetryDelay } from './retry-info.ts';

const METHODS: Record<Signal, string> = {
  traces: '/opentelemetry.proto.collector.trace.v1.TraceService/Export',
  metrics: '/opentelemetry.proto.collector.metrics.v1.MetricsService/Export',
  logs: '/opentelemetry.proto.collector.logs.v1.LogsService/Export',
};

const GZIP_ALGORITHM = 2;

/** By the OTLP specification, `RESOURCE_EXHAUSTED` is retryable only with a `RetryInfo`. */
const RETRYABLE_STATUSES = new Set([
  'CANCELLED',
  'DEADLINE_EXCEEDED',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNAVAILABLE',
  'DATA_LOSS',
]);

const STATUS_HINTS: Record<string, string> = {
  UNAVAILABLE: 'Is the collector running, and is that its gRPC port (usually 4317)?',
  RESOURCE_EXHAUSTED: 'Its quota or memory limit is exceeded. Sample, or omit operations',
  UNAUTHENTICATED: 'The key is missing or invalid. Check the headers',
  PERMISSION_DENIED: 'The key is not authorised. Check its permissions',
  UNIMPLEMENTED: "It does not accept this signal. List those that it does, as in otlp({ signals: ['traces'] })",
};

const SETUP_HINT = 'Check that @grpc/grpc-js is installed, and that the headers are valid gRPC metadata';

interface Connection {
  readonly grpc: typeof Grpc;
  readonly client: Grpc.Client;
}

const identity = (bytes: Buffer): Buffer => bytes;

/** OTLP over gRPC. `@grpc/grpc-js` is an optional peer, which is loaded for the first request. */
export class GrpcTransport<Item> implements Transport<Item> {
  readonly concurrency = 4;
  readonly maxItems = 2048;
  readonly maxBytes: number;
  readonly #endpoint: ResolvedEndpoint;
  readonly #codec: Codec<Item>;
  #connection: Promise<Connection> | undefined;

  constructor(endpoint: ResolvedEndpoint, codec: Codec<Item>) {
    this.maxBytes = endpoint.maxRequestBytes ?? Infinity;
    this.#endpoint = endpoint;
    this.#codec = codec;
  }

  send(items: Item[], onResult: (result: ExportResult) => void): () => void {
    let isCancelled = false;
    let call: Grpc.ClientUnaryCall | undefined;
    (this.#connection ??= connect(this.#endpoint))
      .then((connection) => (call = isCancelled ? undefined : this.#startCall(connection, items, onResult)))
      .catch((error: unknown) => {
        const reason = `gRPC could not start (${errorType(error)}). ${SETUP_HINT}`;
        onResult({ kind: 'rejected', error: { code: 'grpc_setup', reason } });
      });
    return () => {
      isCancelled = true;
      call?.cancel();
    };
  }

  async close(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    connection?.client.close();
  }

  #startCall(
    { grpc, client }: Connection,
    items: Item[],
    onResult: (result: ExportResult) => void,
  ): Grpc.ClientUnaryCall | undefined {
    const { signal, headers, timeout } = this.#endpoint;
    const body = this.#codec.encodeRequest(items);
    if ('kind' in body) {
      onResult(body);
      return undefined;
    }
    const metadata = new grpc.Metadata();
    for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
    const request = Buffer.from(body.buffer, body.byteOffset, body.length);
    const options = { deadline: Date.now() + timeout };
    return client.makeUnaryRequest(METHODS[signal], identity, identity, request, metadata, options, (error, reply) => {
      if (error) onResult(classifyStatus(grpc.status[error.code], error, this.#endpoint));
      else onResult(this.#codec.decodeResponse(reply!));
    });
  }
}

async function connect({ url, tls, gzip }: ResolvedEndpoint): Promise<Connection> {
  // Bundlers tolerate a missing package only if its import has a rejection handler.
  const grpc = await import('@grpc/grpc-js').catch((error: unknown) => Promise.reject(error));
  const { protocol, host, port } = new URL(url);
  const isSecure = protocol === 'https:';
  const [ca, key, cert] = [tls?.ca, tls?.key, tls?.cert].map((pem) => (pem ? Buffer.from(pem) : null));
  const credentials = isSecure ? grpc.credentials.createSsl(ca, key, cert) : grpc.credentials.createInsecure();
  const client = new grpc.Client(port ? host : `${host}:${isSecure ? 443 : 80}`, credentials, {
    'grpc.default_compression_algorithm': gzip ? GZIP_ALGORITHM : 0,
    'grpc.primary_user_agent': USER_AGENT,
    'grpc.initial_reconnect_backoff_ms': 200,
    'grpc.max_reconnect_backoff_ms': 2_000,
  });
  return { grpc, client };
}

function classifyStatus(
  status: string,
  { details, metadata }: Grpc.ServiceError,
  { host, quoteText }: ResolvedEndpoint,
): ExportResult {
  // An authentication error often repeats a part of the key.
  const quoted = status === 'UNAUTHENTICATED' || status === 'PERMISSION_DENIED' ? '' : ` (${quoteText(details)})`;
  const reason = `${host} responded with ${status}${quoted}. ${STATUS_HINTS[status] ?? 'See its logs'}`;
  const error = { code: `grpc_${status.toLowerCase()}`, reason };
  const isTooLarge = status === 'RESOURCE_EXHAUSTED' && /larger than|too large|decompress/i.test(details);
  if (isTooLarge) return { kind: 'too-large', error };
  const [statusDetails] = metadata.get('grpc-status-details-bin');
  const retryAfterMs = Buffer.isBuffer(statusDetails) ? readRetryDelay(statusDetails) : undefined;
  const isThrottled = status === 'RESOURCE_EXHAUSTED' && retryAfterMs !== undefined;
  if (!isThrottled && !RETRYABLE_STATUSES.has(status)) return { kind: 'rejected', error };
  return { kind: 'retry', error, retryAfterMs, wasInterrupted: status === 'DEADLINE_EXCEEDED' };
}
