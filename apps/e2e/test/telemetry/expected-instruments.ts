const createExponentialBuckets = (first, factor) => Array.from({ length: 14 }, (_, index) => first * factor ** index);
const WORKFLOW_BUCKETS = [0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600];

/** The instruments of a streamed workflow with an agent in it. They are literals, so that a change in semconv fails a test. */
export const EXPECTED_INSTRUMENTS = {
  'gen_ai.client.token.usage': ['histogram', '{token}', createExponentialBuckets(1, 4)],
  'gen_ai.client.operation.duration': ['histogram', 's', createExponentialBuckets(0.01, 2)],
  'gen_ai.client.operation.time_to_first_chunk': ['histogram', 's', createExponentialBuckets(0.01, 2)],
  'spanloom.gen_ai.client.tool.call.count': ['counter', '{call}', undefined],
  'spanloom.workflow.run.duration': ['histogram', 's', WORKFLOW_BUCKETS],
  'spanloom.agent.run.duration': ['histogram', 's', WORKFLOW_BUCKETS],
  'spanloom.workflow.run.active': ['sum', '{run}', undefined],
  'spanloom.executor.duration': ['histogram', 's', WORKFLOW_BUCKETS],
  'spanloom.edge_group.messages': ['counter', '{message}', undefined],
};

export function getInstruments(collector) {
  return Object.fromEntries(
    collector
      .metrics()
      .map(({ name, type, monotonic, unit, points }) => [name, [monotonic ? 'counter' : type, unit, points[0].bounds]]),
  );
}
