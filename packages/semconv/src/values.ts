/** The values of `edge_group.delivery_status`. */
export const DeliveryStatus = {
  delivered: 'delivered',
  targetMismatch: 'dropped target mismatch',
  conditionFalse: 'dropped condition false',
  typeMismatch: 'dropped type mismatch',
  buffered: 'buffered',
  exception: 'exception',
} as const;
export type DeliveryStatus = (typeof DeliveryStatus)[keyof typeof DeliveryStatus];

/** The values of `edge_group.type`. */
export const EdgeGroupType = {
  single: 'SingleEdgeGroup',
  fanOut: 'FanOutEdgeGroup',
  switchCase: 'SwitchCaseEdgeGroup',
  fanIn: 'FanInEdgeGroup',
} as const;
export type EdgeGroupType = (typeof EdgeGroupType)[keyof typeof EdgeGroupType];

/** How a run, or a span that was interrupted, ended. Only `failed` is an error. */
export type Outcome = 'completed' | 'no_output' | 'paused' | 'cancelled' | 'failed';

/** The values of `spanloom.tool.call.status`. */
export type ToolCallStatus = 'success' | 'error' | 'validation_failed' | 'denied';

/** The `error.type` of a span that was still open at shutdown or exit. */
export const OTHER_ERROR = '_OTHER';

/** The placeholder for a model-generated tool name that the agent does not have. */
export const UNKNOWN_TOOL = 'unknown';

/** The placeholder for a target id that no executor has, which may have come from data. */
export const UNKNOWN_TARGET = 'unknown';

/** The `gen_ai.provider.name` on tool metrics. */
export const TOOL_PROVIDER = 'spanloom';
