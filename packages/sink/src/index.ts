export { checkContentPolicy, tighter, type ContentPolicy } from './content-policy.ts';
export { errorFields, errorMessage, errorType } from './describe-error.ts';
export type { Destination, DestinationOptions, Endpoint, Protocol, Signal, SpanData } from './destination.ts';
export { isSafeToShow, isSpanloomError, safeToShow, SpanloomError, type SpanloomErrorOptions } from './errors.ts';
export { guard } from './guard.ts';
export type { Score, ScoreData, ScoreRoute, ScoreTarget } from './score.ts';
export type {
  Attributes,
  AttributeValue,
  EventFields,
  Fields,
  LogLevel,
  Span,
  SpanKind,
  SpanRef,
  SpanSpec,
  SuspendedSpan,
  TelemetrySink,
} from './sink.ts';
