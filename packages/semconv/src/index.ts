export { Attr } from './attributes.ts';
export { ABSENT_WHEN_HIDDEN, HIDDEN, MAX_ATTRIBUTE_BYTES, NEWEST_LAST_CONTENT, PLAIN_TEXT_CONTENT } from './content.ts';
export { Metric, type MetricDefinition } from './metrics.ts';
export {
  CONVENTIONS_REVISION,
  DELIVERED_EDGES,
  LogEvent,
  Operation,
  RUN_OPERATIONS,
  SCOPE_NAME,
  SpanEvent,
  VENDOR_OMIT,
} from './spans.ts';
export {
  DeliveryStatus,
  EdgeGroupType,
  OTHER_ERROR,
  TOOL_PROVIDER,
  UNKNOWN_TARGET,
  UNKNOWN_TOOL,
  type Outcome,
  type ToolCallStatus,
} from './values.ts';
