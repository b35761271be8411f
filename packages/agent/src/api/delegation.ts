import { Attr } from '@spanloom/semconv';
import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import {
  defineExecutor,
  EngineAttempt,
  OPTION_RULES,
  sendAll,
  validateInput,
  type ExecutorDefinition,
} from '@spanloom/workflow/engine';
import { getHistory, HISTORY } from '../messages/history.ts';
import { jsonSchema } from '../messages/json-schema.ts';
import { toToolName } from '../request/repair-message.ts';
import { NO_TRACING } from '../strategy/node-spans.ts';
import { createToolExecutor } from '../tools/tool-executor.ts';
import type { ToolSpan } from '../tools/tool-options.ts';
import type { ToolSpec } from '../tools/tool-spec.ts';
import { tool, type Tool } from '../tools/tool.ts';
import type { AnyAgent, AsToolOptions } from './agent-options.ts';

const TASK_SCHEMA = jsonSchema<{ task: string }>(
  {
    type: 'object',
    properties: {
      task: { type: 'string', description: 'The whole task. The agent sees nothing else of this conversation.' },
    },
    required: ['task'],
    additionalProperties: false,
  },
  (input) => {
    const { task } = input as { task?: unknown };
    return typeof task === 'string'
      ? { value: { task } }
      : { issues: [{ path: ['task'], message: 'must be a string' }] };
  },
);

const AS_TOOL_RULES: OptionRules<AsToolOptions> = {
  ...OPTION_RULES.handler,
  name: is.string,
  description: is.string,
  needsApproval: is.either(is.boolean, is.function),
  allowEdit: is.boolean,
  strict: is.boolean,
  providerOptions: is.object,
  toModelOutput: is.function,
};

const describeTransfer = (mode: string, target: string): ToolSpan => ({
  attributes: { [Attr.transferMode]: mode, [Attr.transferTarget]: target },
});

/** A sub-agent starts with an empty history at each call, and shares the run's trace, store, usage and budget. */
export function createSubAgentTool(agent: AnyAgent, options: AsToolOptions): Tool<{ task: string }, Promise<unknown>> {
  checkOptions(`${agent.id}.asTool`, options, AS_TOOL_RULES);
  const { id, input: schema, graph, migrate, getChildren, requiredChildType } = agent['~definition'];
  const { name = toToolName(id), description = agent.description, ...toolOptions } = options;
  const subAgent = tool(name, {
    ...toolOptions,
    description,
    input: TASK_SCHEMA,
    span: describeTransfer('return_to_caller', id),
    async run({ task }, ctx) {
      const input = schema ? await validateInput(id, schema, task) : task;
      return (await EngineAttempt.from(ctx).runNested(agent, input, { isStateless: true })).outputs.at(-1);
    },
  });
  const behavior = { ...subAgent['~tool'].behavior, isTransparent: true };
  // With the agent's traits, so that a resume migrates and checks the sub-agent's checkpoint.
  const executor = { ...createToolExecutor(name, behavior), graph, migrate, getChildren, requiredChildType };
  return { ...subAgent, '~tool': { ...subAgent['~tool'], behavior, executor } };
}

/** Returns the tool with which a model requests a handoff, and the executor that then continues the conversation. */
export function createHandoff(agent: AnyAgent): { readonly tool: ToolSpec; readonly executor: ExecutorDefinition } {
  const { id, description = '' } = agent;
  const transfer = tool(toToolName(`transfer_to_${id}`), {
    description: `Hand the conversation over to ${id}. ${description}`.trim(),
    span: describeTransfer('pass_control', id),
    run: () => `Handing over to ${id}.`,
  });
  const executor = defineExecutor({ ...agent['~definition'], tracing: NO_TRACING }, async (lastUserText, attempt) => {
    const { outputs, state } = await attempt.runNested(agent, lastUserText, { isStateless: true });
    attempt.ctx.state.set(HISTORY, getHistory(state));
    return sendAll(outputs);
  });
  return { tool: { ...transfer['~tool'], handoff: id }, executor };
}
