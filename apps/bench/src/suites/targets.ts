import type { Peer } from '../harness/peers.ts';
import type { Mode } from '../harness/protocol.ts';
import type { Workload } from '../work/workloads.ts';

export interface Target {
  readonly title: string;
  readonly work: Workload | 'import';
  /** Spanloom's mode. Peers are traced unless it is `off`. */
  readonly mode: Mode;
  /** The required speedup over the fastest peer. */
  readonly minSpeedup: number;
  /** The peers that have been the fastest, or close to it. They always run. */
  readonly peers: readonly Peer[];
  /** These run with `--all`, and count if one is the fastest. */
  readonly slowerPeers: readonly Peer[];
  /** These run with `--all` and do not count, because they do different work. */
  readonly incomparablePeers?: readonly Peer[];
  readonly requiresLessMemory?: boolean;
  /** The row shows only what tracing adds: each implementation's own `off` result is subtracted. */
  readonly isOverhead?: boolean;
}

const STEPS = ['chain', 'loop', 'fan'] as const;
const TRACED_GRAPHS = { peers: ['llamaindex', 'mastra'], slowerPeers: ['langgraph'] } as const;
const AGENTS = { peers: ['ai-sdk'], slowerPeers: ['openai-agents', 'langgraph', 'mastra'] } as const;

const AI_SDK_TRACING = {
  work: 'generate-text',
  minSpeedup: 2,
  isOverhead: true,
  peers: ['ai-sdk'],
  slowerPeers: [],
} as const;

function createStepTargets(title: string, mode: Mode, minSpeedup: number): Target[] {
  return STEPS.map((work) => ({ title: `${title}: ${work}`, work, mode, minSpeedup, ...TRACED_GRAPHS }));
}

export const TARGETS: readonly Target[] = [
  ...createStepTargets('Step, telemetry off', 'off', 12),
  ...createStepTargets('Step, traced', 'traced', 2),
  ...createStepTargets('Step, traced, with our metrics', 'metrics', 1.8),
  ...createStepTargets('Step, `otelSink` on SDK 3', 'sdk3', 2.5),
  { title: 'Agent turn, telemetry off', work: 'turn', mode: 'off', minSpeedup: 5, ...AGENTS },
  { title: 'Agent turn, full content and metrics', work: 'turn', mode: 'full', minSpeedup: 2.5, ...AGENTS },
  { title: 'Agent turn, content hidden, traces only', work: 'turn', mode: 'traced', minSpeedup: 4, ...AGENTS },
  { title: 'Added to a `generateText` call, content hidden, traces only', mode: 'traced', ...AI_SDK_TRACING },
  { title: 'Added to a `generateText` call, full content and metrics', mode: 'full', ...AI_SDK_TRACING },
  {
    title: 'Streamed chunk, full content and metrics',
    work: 'chunk',
    mode: 'full',
    minSpeedup: 15,
    peers: ['ai-sdk'],
    slowerPeers: ['mastra'],
    // Their models do not go through the AI SDK's web streams.
    incomparablePeers: ['openai-agents', 'langgraph'],
  },
  {
    title: 'Step with a SQLite checkpoint',
    work: 'checkpoint',
    mode: 'off',
    minSpeedup: 4,
    peers: ['langgraph'],
    slowerPeers: [],
  },
  {
    title: '1,000 runs at once, traced',
    work: 'crowd',
    mode: 'traced',
    minSpeedup: 2,
    requiresLessMemory: true,
    ...TRACED_GRAPHS,
  },
  {
    title: 'Cold import of `workflow` and `agent`',
    work: 'import',
    mode: 'off',
    minSpeedup: 5,
    ...AGENTS,
    // It has no agents.
    incomparablePeers: ['llamaindex'],
  },
];
