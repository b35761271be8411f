// Adapts a tool of the AI SDK: the result of its `tool()` or `dynamicTool()`, or a provider's tool.
import type {
  FlexibleSchema,
  ModelMessage,
  Schema as SdkSchema,
  Tool,
  ToolExecutionOptions,
} from '@ai-sdk/provider-utils';
import { errorMessage, SpanloomError } from '@spanloom/sink';
import { formatIssues } from '@spanloom/sink/util';
import type { Context, Schema } from '@spanloom/workflow';
import type { EngineAttempt } from '@spanloom/workflow/engine';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { findUnansweredCalls, getContext, HISTORY } from '../messages/history.ts';
import { createSchema, type JsonSchema } from '../messages/json-schema.ts';
import { INTERRUPTED_TEXT } from '../messages/parts.ts';
import { loadProviderUtils } from '../messages/provider-utils.ts';
import { removeOrigin } from '../request/provider-parts.ts';
import { toDeclaredSchema } from '../request/tool-schema.ts';
import { createToolExecutor, type ToolBehavior } from './tool-executor.ts';
import { ToolError } from './tool-output.ts';
import type { ToolDeclaration, ToolSpec } from './tool-spec.ts';

/** A tool of the AI SDK. It is loosely typed, so that it may come from another release of `ai` or of a provider. */
export interface SdkTool {
  readonly type?: 'function' | 'dynamic' | 'provider' | undefined;
  readonly inputSchema: unknown;
}

/** Recorded before a call that must not be repeated. */
const STARTED_KEY = 'spanloom:started';

export function isSdkTool(value: unknown): value is SdkTool {
  return typeof value === 'object' && value !== null && ('inputSchema' in value || 'execute' in value);
}

export function adaptSdkTool(name: string, source: SdkTool): ToolSpec {
  const sdkTool = source as Tool;
  const { needsApproval = false, description } = sdkTool;
  const getInputSchema = createSchemaLoader(sdkTool.inputSchema);
  const inputSchema = toStandardSchema(getInputSchema);
  const contextSchema = sdkTool.contextSchema && toStandardSchema(createSchemaLoader(sdkTool.contextSchema));

  async function getOptions(attempt: EngineAttempt, toolCallId: string): Promise<ToolExecutionOptions<unknown>> {
    const { ctx } = attempt;
    const validated = await contextSchema?.['~standard'].validate(ctx.context);
    if (validated?.issues) {
      const message = `The run's "context" is invalid against the contextSchema of "${name}": ${formatIssues(validated.issues)}`;
      throw new SpanloomError('invalid_option', message, { quotesData: true });
    }
    const context = validated ? validated.value : ctx.context;
    return { toolCallId, messages: getRequestMessages(ctx), abortSignal: ctx.signal, context };
  }

  async function execute(input: unknown, attempt: EngineAttempt, toolCallId: string): Promise<unknown> {
    const options = await getOptions(attempt, toolCallId);
    if (sdkTool.replay !== 'safe') await throwIfStartedBefore(attempt);
    const result: unknown = sdkTool.execute!(input, options);
    return Symbol.asyncIterator in Object(result) ? toGenerator(result as AsyncIterable<unknown>) : result;
  }

  const onInput: ToolSpec['onInput'] = async (event, attempt, toolCallId) => {
    const options = await getOptions(attempt, toolCallId);
    if (event.type === 'start') return await sdkTool.onInputStart?.(options);
    if (event.type === 'delta') return await sdkTool.onInputDelta?.({ ...options, inputTextDelta: event.text });
    const validated = await inputSchema['~standard'].validate(event.input);
    if (!validated.issues) await sdkTool.onInputAvailable?.({ ...options, input: validated.value });
  };

  let declaredSchema: JsonSchema | undefined;
  async function getDeclaration({ context }: Context): Promise<ToolDeclaration> {
    const { strict, inputExamples, providerOptions } = sdkTool;
    const text = typeof description === 'function' ? description({ context }) : description;
    declaredSchema ??= toDeclaredSchema((await (await getInputSchema()).jsonSchema) as JsonSchema);
    return {
      type: 'function',
      name,
      inputSchema: declaredSchema,
      ...(text !== undefined && { description: text.toWellFormed() }),
      ...(inputExamples && { inputExamples }),
      ...(providerOptions && { providerOptions }),
      ...(strict !== undefined && { strict }),
    };
  }

  const behavior: ToolBehavior = {
    description: typeof description === 'string' ? description : undefined,
    inputSchema,
    outputSchema: sdkTool.outputSchema && toStandardSchema(createSchemaLoader(sdkTool.outputSchema)),
    needsApproval:
      typeof needsApproval === 'function'
        ? async (input, attempt, toolCallId) => await needsApproval(input, await getOptions(attempt, toolCallId))
        : needsApproval,
    execute: sdkTool.execute && execute,
    toModelOutput: sdkTool.toModelOutput?.bind(sdkTool) as ToolBehavior['toModelOutput'],
  };
  return {
    name,
    declaration:
      sdkTool.type === 'provider' ? { type: 'provider', name, id: sdkTool.id, args: sdkTool.args } : getDeclaration,
    behavior,
    executor: createToolExecutor(name, behavior),
    hasDeferredResults: sdkTool.supportsDeferredResults,
    onInput: sdkTool.onInputStart || sdkTool.onInputDelta || sdkTool.onInputAvailable ? onInput : undefined,
  };
}

/** A call that has a start record and no result was interrupted, and may have had its effect. */
async function throwIfStartedBefore(attempt: EngineAttempt): Promise<void> {
  let isFirstStart = false;
  await attempt.runEffect(STARTED_KEY, () => void (isFirstStart = true));
  if (!isFirstStart) throw new ToolError(INTERRUPTED_TEXT, { code: 'interrupted' });
}

/** Returns the messages that the model was sent, without its instructions and the reply that has the call. */
function getRequestMessages({ state }: Context): ModelMessage[] {
  const history = state.get(HISTORY);
  const messages = getContext(history).map(removeOrigin);
  return findUnansweredCalls(history).length > 0 ? messages.slice(0, -1) : messages;
}

/** As in the AI SDK, the last yielded value is the result, and a returned one is ignored. */
async function* toGenerator(values: AsyncIterable<unknown>): AsyncGenerator<unknown> {
  yield* values;
}

function createSchemaLoader(schema: FlexibleSchema): () => Promise<SdkSchema> {
  let loading: Promise<SdkSchema> | undefined;
  return () => (loading ??= loadProviderUtils().then(({ asSchema }) => asSchema(schema)));
}

function toStandardSchema(getSchema: () => Promise<SdkSchema>): Schema {
  return createSchema(async (value): Promise<StandardSchemaV1.Result<unknown>> => {
    const result = (await (await getSchema()).validate?.(value)) ?? { success: true, value };
    if (result.success) return { value: result.value };
    // zod's error has `issues`. For another library, the AI SDK passes them as the `cause`.
    const issues = (result.error as { issues?: unknown }).issues ?? result.error.cause;
    return { issues: Array.isArray(issues) ? issues : [{ message: errorMessage(result.error) }] };
  });
}
