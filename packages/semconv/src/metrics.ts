/** The name, type, unit and histogram buckets of one instrument. */
export interface MetricDefinition {
  readonly name: string;
  readonly instrument: 'histogram' | 'counter' | 'up_down_counter';
  readonly unit: string;
  readonly description: string;
  readonly buckets?: readonly number[];
  /** A counter whose values are not integers. */
  readonly isFractional?: boolean;
}

const TOKEN_BUCKETS = [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864];
const MODEL_BUCKETS = [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92];
const MCP_BUCKETS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const WORKFLOW_BUCKETS = [0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600];

function defineDuration(name: string, description: string, buckets: readonly number[]): MetricDefinition {
  return { name, instrument: 'histogram', unit: 's', description, buckets };
}

function defineCounter(name: string, description: string, unit: string): MetricDefinition {
  return { name, instrument: 'counter', unit, description };
}

/** Every instrument that Spanloom records. Durations and their buckets are in seconds. */
export const Metric = {
  tokenUsage: {
    name: 'gen_ai.client.token.usage',
    instrument: 'histogram',
    unit: '{token}',
    description: 'Tokens that a model call used',
    buckets: TOKEN_BUCKETS,
  },
  operationDuration: defineDuration(
    'gen_ai.client.operation.duration',
    'Duration of a model or tool call',
    MODEL_BUCKETS,
  ),
  timeToFirstChunk: defineDuration(
    'gen_ai.client.operation.time_to_first_chunk',
    'Wait for a stream to start',
    MODEL_BUCKETS,
  ),
  cost: { ...defineCounter('spanloom.gen_ai.client.cost', 'Cost of model calls', '{USD}'), isFractional: true },
  toolCalls: defineCounter('spanloom.gen_ai.client.tool.call.count', 'Tool calls, by their status', '{call}'),
  mcpClientDuration: defineDuration(
    'mcp.client.operation.duration',
    'Duration of an MCP request, as sent',
    MCP_BUCKETS,
  ),
  mcpServerDuration: defineDuration(
    'mcp.server.operation.duration',
    'Duration of an MCP request, as served',
    MCP_BUCKETS,
  ),
  runDuration: defineDuration('spanloom.workflow.run.duration', 'Duration of a workflow run', WORKFLOW_BUCKETS),
  agentDuration: defineDuration('spanloom.agent.run.duration', 'Duration of an agent run', WORKFLOW_BUCKETS),
  activeRuns: {
    name: 'spanloom.workflow.run.active',
    instrument: 'up_down_counter',
    unit: '{run}',
    description: 'Workflow runs in progress',
  },
  executorDuration: defineDuration(
    'spanloom.executor.duration',
    'Time that an executor took for a message',
    WORKFLOW_BUCKETS,
  ),
  edgeMessages: defineCounter('spanloom.edge_group.messages', 'Messages routed, by their delivery status', '{message}'),
  droppedSpans: defineCounter('spanloom.telemetry.spans.dropped', 'Spans that never reached a destination', '{span}'),
} as const satisfies Record<string, MetricDefinition>;
