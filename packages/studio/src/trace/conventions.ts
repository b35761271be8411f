// The names under which each supported instrumentation records the same thing: the GenAI conventions, Agent Framework,
// Koog, OpenInference, OpenLLMetry and the AI SDK's `ai.*` spans. Keys are in order of preference.
import { Attr, Operation } from '@spanloom/semconv';
import type { Role } from './types.ts';

/** By the first word of a span's name, or by `gen_ai.operation.name`. */
export const ROLES_BY_OPERATION: ReadonlyMap<string | undefined, Role> = new Map<string, Role>([
  [Operation.workflowBuild, 'build'],
  [Operation.workflowSession, 'session'],
  [Operation.createAgent, 'session'],
  [Operation.workflowRun, 'workflow'],
  [Operation.workflowInvoke, 'workflow'],
  [Operation.workflowCancel, 'workflow'],
  ['invoke_workflow', 'workflow'],
  [Operation.executorProcess, 'executor'],
  [Operation.messageSend, 'send'],
  [Operation.edgeGroupProcess, 'edge'],
  [Operation.invokeAgent, 'agent'],
  [Operation.strategy, 'strategy'],
  [Operation.subgraph, 'subgraph'],
  [Operation.node, 'node'],
  [Operation.chat, 'model'],
  ['text_completion', 'model'],
  ['generate_content', 'model'],
  ['embeddings', 'model'],
  ['rerank', 'model'],
  [Operation.executeTool, 'tool'],
  [Operation.mcpCallTool, 'tool'],
  ['ai.generateText', 'agent'],
  ['ai.streamText', 'agent'],
  ['ai.toolCall', 'tool'],
]);

/** For a span that a processor or a destination has renamed: an attribute that only its role has. */
export const ROLES_BY_ATTRIBUTE: readonly (readonly [key: string, role: Role])[] = [
  [Attr.requestModel, 'model'],
  [Attr.executorType, 'executor'],
  [Attr.edgeGroupType, 'edge'],
  [Attr.workflowDefinition, 'build'],
];

export const SPAN_KIND_KEYS = ['openinference.span.kind', 'traceloop.span.kind'];

/** By the lower-case value of one of `SPAN_KIND_KEYS`. */
export const ROLES_BY_SPAN_KIND: ReadonlyMap<string | undefined, Role> = new Map<string, Role>([
  ['llm', 'model'],
  ['embedding', 'model'],
  ['tool', 'tool'],
  ['agent', 'agent'],
]);

/** The attributes that contain a role's subject. The fallback is the rest of the span name. */
export const SUBJECT_KEYS: Partial<Record<Role, string[]>> = {
  build: [Attr.builderName, Attr.workflowName, Attr.workflowId],
  workflow: [Attr.workflowName, 'gen_ai.workflow.name', Attr.workflowId],
  executor: [Attr.executorId],
  agent: [Attr.agentName, Attr.agentId, 'agent.name', 'traceloop.entity.name', 'ai.telemetry.functionId'],
  model: [Attr.requestModel, Attr.responseModel, 'llm.model_name', 'embedding.model_name'],
  tool: [Attr.toolName, 'tool.name', 'traceloop.entity.name', 'ai.toolCall.name'],
};

export const INPUT_TOKEN_KEYS = [
  Attr.inputTokens,
  'gen_ai.usage.prompt_tokens',
  'llm.token_count.prompt',
  Attr.totalInputTokens,
];
export const OUTPUT_TOKEN_KEYS = [
  Attr.outputTokens,
  'gen_ai.usage.completion_tokens',
  'llm.token_count.completion',
  Attr.totalOutputTokens,
];
export const COST_KEYS = [Attr.cost, 'llm.cost.total'];

export const ERROR_TYPE_KEYS = [Attr.errorType, Attr.buildErrorType, 'exception.type'];
export const ERROR_MESSAGE_KEYS = [Attr.errorMessage, Attr.buildErrorMessage, 'exception.message'];

/** The attributes that hold a span's content, other than its messages, by the title under which it is shown. */
export const CONTENT_KEYS = {
  Input: [
    Attr.workflowInput,
    Attr.executorInput,
    Attr.nodeInput,
    Attr.subgraphInput,
    'koog.node.input',
    'koog.subgraph.input',
    'input.value',
    'traceloop.entity.input',
    'ai.prompt',
  ],
  Arguments: [Attr.toolCallArguments, 'ai.toolCall.args'],
  Message: [Attr.messageContent],
  Output: [
    Attr.workflowOutput,
    Attr.executorOutput,
    Attr.nodeOutput,
    Attr.subgraphOutput,
    'koog.node.output',
    'koog.subgraph.output',
    'output.value',
    'traceloop.entity.output',
  ],
  Result: [Attr.toolCallResult, 'ai.toolCall.result'],
};
