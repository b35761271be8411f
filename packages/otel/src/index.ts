export { destinationProcessor } from './destination-processor.ts';
export { otelSink, type Logger, type OtelSinkOptions } from './otel-sink.ts';
export type { SpanProcessor } from './sink/sdk-types.ts';
