import { createOptionError } from '@spanloom/sink/util';
import type { InputOf, OutputOf } from '@spanloom/workflow';
import { defineRunnable } from '@spanloom/workflow/engine';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { AgentInput } from '../messages/input.ts';
import type { ModelSchema } from '../messages/json-schema.ts';
import { createOverride, DEFAULT_SETTINGS, type Settings } from '../strategy/settings.ts';
import type { AnyStrategy } from '../strategy/strategy.ts';
import { toolLoop } from '../strategy/tool-loop.ts';
import { TOOL_TYPE } from '../tools/tool-executor.ts';
import { addTools, listExecutors } from '../tools/tool-set.ts';
import { createAgentInvocation, type ResolvedTools } from './agent-invocation.ts';
import { checkAgentOptions, type Agent, type AgentOptions, type AnyAgent } from './agent-options.ts';
import { createSessionStrategy, getMessages, rewind } from './agent-session.ts';
import { createAgentTracing } from './agent-spans.ts';
import { createConversationTurns } from './conversation-turns.ts';
import { createHandoff, createSubAgentTool } from './delegation.ts';

const DEFAULT_MAX_TURNS = 25;

type AgentInputOf<Plan> = Plan extends AnyStrategy ? InputOf<Plan> : AgentInput;

type AgentOutputOf<Output, Plan> = Output extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Output>
  : Plan extends AnyStrategy
    ? OutputOf<Plan>
    : string;

/** Creates an agent, which by default calls its model and runs the requested tools until the model answers. */
export function agent<
  Output extends ModelSchema | undefined = undefined,
  Plan extends AnyStrategy | undefined = undefined,
  Peer extends AnyAgent = never,
>(
  id: string,
  options: AgentOptions<Output, Plan, Peer>,
): Agent<AgentInputOf<Plan>, AgentOutputOf<Output, Plan> | OutputOf<Peer>>;
export function agent(id: string, options: AgentOptions): AnyAgent {
  checkAgentOptions(id, options);
  const {
    name = id,
    description,
    strategy = toolLoop,
    output,
    maxTurns = DEFAULT_MAX_TURNS,
    compress,
    handoffs = [],
    memory = true,
  } = options;
  const info = { id, maxTurns, output, compress };
  const definition = {
    info,
    identity: { id, name, loggedWarnings: new Set<string>() },
    hasMemory: memory,
    toolChoice: options.toolChoice,
  };
  const settings = createOverride(id, options)(DEFAULT_SETTINGS);

  // A `handoffs` function refers to agents that do not exist yet, so it is called at the first run.
  let tools = typeof handoffs === 'function' ? undefined : resolveTools(id, settings, handoffs);
  const getTools = (): ResolvedTools => (tools ??= resolveTools(id, settings, (handoffs as () => AnyAgent[])()));

  const runnable = defineRunnable({
    engineVersion: 1,
    executor: {
      id,
      type: 'agent',
      input: strategy['~definition'].input,
      graph: strategy['~strategy'].graph,
      migrate: options.migrate,
      getChildren: () => [...(strategy['~definition'].getChildren?.() ?? []), ...getTools().executors],
      requiredChildType: typeof options.tools === 'function' ? undefined : TOOL_TYPE,
    },
    telemetry: options.telemetry,
    session: createSessionStrategy(memory),
    tracing: createAgentTracing(info, { name, description }, settings),
    createInvocation: (context) =>
      createAgentInvocation(context.withUsageTracker(options.budget), definition, strategy, getTools),
  });
  const self = {
    ...runnable,
    // A strategy and each of its nodes may have a moderation hook of their own.
    '~turns': createConversationTurns(runnable, {
      hasMemory: memory,
      mayModerate: options.moderation !== undefined || strategy !== toolLoop,
    }),
    name,
    description,
    asTool: (toolOptions = {}) => createSubAgentTool(self, toolOptions),
    getMessages: (conversation) => getMessages(self, conversation),
    rewind: (conversation) => rewind(self, conversation),
  } as AnyAgent;
  return self;
}

/** Adds a tool for each handoff to the agent's own. */
function resolveTools(id: string, settings: Settings, peers: readonly AnyAgent[]): ResolvedTools {
  if (peers.some((peer) => !peer?.asTool)) throw createOptionError(id, 'handoffs', 'an array of agents');
  const handoffs = peers.map(createHandoff);
  const tools = addTools(
    id,
    settings.tools,
    handoffs.map(({ tool }) => tool),
  );
  return {
    settings: { ...settings, tools },
    handoffs: new Map(handoffs.map(({ executor }) => [executor.id, executor])),
    executors: [...listExecutors(tools), ...handoffs.map(({ executor }) => executor)],
  };
}
