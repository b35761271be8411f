/** The revision of OpenTelemetry's semantic conventions whose GenAI and MCP names these are. */
export const CONVENTIONS_REVISION = '1.41.1';

/** The instrumentation scope of every span, metric and log. */
export const SCOPE_NAME = 'spanloom';

/** The first word of a span's name. An MCP span's operation is its method, such as `tools/call`. */
export const Operation = {
  workflowBuild: 'workflow.build',
  workflowRun: 'workflow.run',
  workflowCancel: 'workflow.cancel',
  workflowSession: 'workflow.session',
  workflowInvoke: 'workflow_invoke',
  executorProcess: 'executor.process',
  messageSend: 'message.send',
  edgeGroupProcess: 'edge_group.process',
  createAgent: 'create_agent',
  invokeAgent: 'invoke_agent',
  strategy: 'strategy',
  node: 'node',
  subgraph: 'subgraph',
  chat: 'chat',
  embeddings: 'embeddings',
  rerank: 'rerank',
  executeTool: 'execute_tool',
  mcpCallTool: 'tools/call',
} as const;

/** The operations of a run's own span. */
export const RUN_OPERATIONS: ReadonlySet<string> = new Set([
  Operation.workflowRun,
  Operation.workflowInvoke,
  Operation.invokeAgent,
]);

/** In an `omit` array: the `edge_group.process` spans that delivered their message. */
export const DELIVERED_EDGES = 'edge_group.delivered';

/** What the vendor destinations omit by default: spans that they would bill for and not display. */
export const VENDOR_OMIT: readonly string[] = [
  Operation.workflowBuild,
  Operation.createAgent,
  Operation.messageSend,
  DELIVERED_EDGES,
];

/** The names of span events. */
export const SpanEvent = {
  buildStarted: 'build.started',
  buildValidated: 'build.validation_completed',
  buildCompleted: 'build.completed',
  buildError: 'build.error',
  sessionStarted: 'session.started',
  sessionCompleted: 'session.completed',
  sessionError: 'session.error',
  workflowStarted: 'workflow.started',
  workflowCompleted: 'workflow.completed',
  workflowError: 'workflow.error',
  agentError: 'agent.error',
  runPaused: 'run.paused',
  retry: 'retry',
  typeMismatch: 'message.type_mismatch',
  budgetUnpriced: 'budget.unpriced',
  modelWarning: 'model.warning',
  contextCompacted: 'context.compacted',
} as const;

/** The event names of the log records that are not span events. */
export const LogEvent = {
  spanRunning: 'spanloom.span.running',
  score: 'gen_ai.evaluation.result',
} as const;
