import { errorMessage } from '@spanloom/sink';
import protobuf from 'protobufjs';
import { HttpError } from '../http-error.ts';
import { RequestReader } from './protobuf-reader.ts';

export type Signal = 'traces' | 'logs' | 'metrics';

// The OTLP fields that Studio reads, under their OTLP/JSON names. `Value` is not a `oneof`, because protobufjs would
// delete each of its other fields, which takes a third of the decoding time.
const SCHEMA = `
  syntax = "proto2";
  message Traces { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional bytes parentSpanId = 4;
    optional string name = 5; optional int32 kind = 6;
    optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
    repeated Pair attributes = 9; repeated Event events = 11; repeated Link links = 13; optional SpanStatus status = 15;
  }
  message Event { optional fixed64 timeUnixNano = 1; optional string name = 2; repeated Pair attributes = 3; }
  message Link { optional bytes traceId = 1; optional bytes spanId = 2; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message Logs { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { repeated Log logRecords = 2; }
  message Log {
    optional fixed64 timeUnixNano = 1; optional int32 severityNumber = 2; optional string severityText = 3;
    optional Value body = 5; repeated Pair attributes = 6; optional bytes traceId = 9; optional bytes spanId = 10;
    optional fixed64 observedTimeUnixNano = 11; optional string eventName = 12;
  }

  message Metrics { repeated bytes resourceMetrics = 1; }

  message Resource { repeated Pair attributes = 1; }
  message Pair { optional string key = 1; optional Value value = 2; }
  message Values { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }
  message Value {
    optional string stringValue = 1; optional bool boolValue = 2; optional int64 intValue = 3;
    optional double doubleValue = 4; optional Values arrayValue = 5; optional Pairs kvlistValue = 6;
    optional bytes bytesValue = 7;
  }

  message RpcStatus { optional string message = 2; }
`;

let root: protobuf.Root | undefined;
const lookupType = (name: string): protobuf.Type => (root ??= protobuf.parse(SCHEMA).root).lookupType(name);

const REQUEST_TYPES = { traces: 'Traces', logs: 'Logs', metrics: 'Metrics' } as const;

export function decodeProtobuf(signal: Signal, bytes: Buffer): unknown {
  try {
    return lookupType(REQUEST_TYPES[signal]).decode(new RequestReader(bytes));
  } catch (cause) {
    if (cause instanceof HttpError) throw cause;
    throw new HttpError(400, `The body is not OTLP ${signal} in protobuf: ${errorMessage(cause)}.`, { cause });
  }
}

/** The body of an OTLP/protobuf error response is a `google.rpc.Status`. */
export const encodeStatus = (message: string): Uint8Array => lookupType('RpcStatus').encode({ message }).finish();
