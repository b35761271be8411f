import * as Otlp from '@opentelemetry/otlp-transformer';
import type { ExportResult } from '@spanloom/otel/pipeline';
import { errorType } from '@spanloom/sink';
import { ProtobufTraceSerializer } from 'otlp-transformer-3';
import type { ResolvedEndpoint } from '../config/endpoint.ts';

/*! Includes modules of @opentelemetry/otlp-transformer 0.303.0, with one call changed. Copyright The OpenTelemetry Authors. Apache-2.0. */
// The span encoder of SDK 3 is twice as fast as that of SDK 2. Its package cannot be installed beside SDK 2, so the
// build inlines it.
const SERIALIZERS = {
  traces: { protobuf: ProtobufTraceSerializer, json: Otlp.JsonTraceSerializer },
  metrics: { protobuf: Otlp.ProtobufMetricsSerializer, json: Otlp.JsonMetricsSerializer },
  logs: { protobuf: Otlp.ProtobufLogsSerializer, json: Otlp.JsonLogsSerializer },
};

const TOO_LARGE: ExportResult = {
  kind: 'too-large',
  error: { code: 'too_large', reason: "they cannot be truncated to the receiver's size limit" },
};

interface OtlpResponse {
  partialSuccess?: Partial<Record<'rejectedSpans' | 'rejectedDataPoints' | 'rejectedLogRecords', number>> & {
    errorMessage?: string;
  };
}

/** Converts batches to request bodies, and response bodies to results. */
export interface Codec<Item> {
  /** Returns the request body, or the result of a request that cannot be made. */
  encodeRequest(items: Item[]): Uint8Array | ExportResult;
  /** Decodes the body of a successful response, which may still reject some records. */
  decodeResponse(body: Uint8Array): ExportResult;
}

export function toUnencodableResult(error: unknown): ExportResult {
  return { kind: 'unencodable', error: { code: 'unencodable', reason: `encoding failed (${errorType(error)})` } };
}

/** Returns the result of an accepted request of which the receiver rejected `count` records, with `message`. */
export function toAcceptedResult(count: number, message: string | undefined, endpoint: ResolvedEndpoint): ExportResult {
  if (!(count >= 1)) return { kind: 'accepted' };
  const detail = message ? `: ${endpoint.quoteText(message)}` : '. See its logs';
  const reason = `the receiver accepted the request, but rejected some of its records${detail}`;
  return { kind: 'partial', rejectedCount: Math.floor(count), error: { code: 'rejected', reason } };
}

/** The serializers that the official exporters use, without their transport. */
export class OtlpCodec<Item> implements Codec<Item> {
  readonly #endpoint: ResolvedEndpoint;
  readonly #serializer: Otlp.ISerializer<unknown, OtlpResponse>;
  readonly #toPayload: (items: Item[]) => unknown;

  /** `toPayload` converts a batch to the serializer's input. */
  constructor(endpoint: ResolvedEndpoint, toPayload: (items: Item[]) => unknown) {
    this.#endpoint = endpoint;
    this.#serializer = SERIALIZERS[endpoint.signal][endpoint.protocol === 'http/json' ? 'json' : 'protobuf'];
    this.#toPayload = toPayload;
  }

  encodeRequest(items: Item[]): Uint8Array | ExportResult {
    try {
      const body = this.#serializer.serializeRequest(this.#toPayload(items))!;
      return body.length > (this.#endpoint.maxRequestBytes ?? Infinity) ? TOO_LARGE : body;
    } catch (error) {
      return toUnencodableResult(error);
    }
  }

  decodeResponse(body: Uint8Array): ExportResult {
    try {
      const partial = this.#serializer.deserializeResponse(body).partialSuccess;
      const count = Number(partial?.rejectedSpans ?? partial?.rejectedDataPoints ?? partial?.rejectedLogRecords);
      return toAcceptedResult(count, partial?.errorMessage, this.#endpoint);
    } catch {
      // Some backends respond with a body that is not OTLP.
      return { kind: 'accepted' };
    }
  }
}
