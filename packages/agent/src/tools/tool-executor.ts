import { UNKNOWN_TOOL } from '@spanloom/semconv';
import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import { toGenAiResult } from '@spanloom/sink/genai';
import { formatIssues } from '@spanloom/sink/util';
import type { MaybePromise, Retry, Schema } from '@spanloom/workflow';
import { defineExecutor, type EngineAttempt, type ExecutorDefinition } from '@spanloom/workflow/engine';
import { normalizeToolOutput } from '../messages/input.ts';
import type { ToolCall, ToolOutput } from '../messages/types.ts';
import type { ToolOptions } from './tool-options.ts';
import { ToolError, toToolOutput, type ToolOutcome } from './tool-output.ts';
import { hasRequestedApproval, requestApproval, requestClientOutput, type Approval } from './tool-requests.ts';
import { createToolTracing, type ToolInvocation } from './tool-span.ts';

// The `type` of a tool's executor, which is stored with each paused call. A resume checks that the agent still has a
// paused `tool`. It cannot check a tool that a function or a node supplied.
export const TOOL_TYPE = 'tool';
export const DYNAMIC_TOOL_TYPE = 'dynamic_tool';

type CallFunction<Result> = (input: never, attempt: EngineAttempt, toolCallId: string) => Result;

/** What a tool does, whichever library defined it. */
export interface ToolBehavior extends Omit<ToolOptions<never, never>, 'run' | 'needsApproval'> {
  readonly inputSchema: Schema;
  /** Validates the output that a client gives. */
  readonly outputSchema?: Schema | undefined;
  readonly needsApproval: boolean | CallFunction<MaybePromise<boolean>>;
  /** Its body has no effect of its own, so a replay runs it. */
  readonly isTransparent?: boolean;
  /** `undefined` for a client tool. */
  readonly execute: CallFunction<unknown> | undefined;
}

/** Creates the executor of a tool. Its message is a `ToolInvocation`, and its output a `ToolOutcome`. */
export function createToolExecutor(name: string, behavior: ToolBehavior): ExecutorDefinition {
  const { inputSchema, outputSchema, execute, needsApproval, toModelOutput, allowEdit, retry, timeout, limit } =
    behavior;
  const { isTransparent } = behavior;

  async function runCall(invocation: unknown, attempt: EngineAttempt): Promise<ToolOutcome> {
    const { call } = invocation as ToolInvocation;
    let validated = inputSchema['~standard'].validate(getArguments(call));
    if (validated instanceof Promise) validated = await validated;
    if (validated.issues) throw createArgumentsError(name, formatIssues(validated.issues));
    let input = validated.value as never;

    let approval: Approval | undefined;
    if (
      needsApproval === true ||
      hasRequestedApproval(attempt) ||
      (needsApproval && (await needsApproval(input, attempt, call.id)))
    ) {
      approval = await requestApproval(attempt, call.id, { tool: name, input }, allowEdit ? inputSchema : undefined);
      if (!approval.approved) return { output: toDeniedOutput(approval) };
      input = approval.input as never;
    }
    attempt.scope.throwIfAborted();

    const edit = approval?.edit;
    const getOutcome = (): Promise<ToolOutcome> => runBody(input, call.id, attempt, edit);
    // A client tool's output is an answer, which a recording has in any case.
    if (!execute) return await getOutcome();
    const getInput = () => ({ input: structuredClone(edit ?? call.input) });
    return await attempt.intercept(
      { kind: 'tool', key: name, getInput, toOutput: toResultValue, isTransparent },
      getOutcome,
    );
  }

  async function runBody(
    input: never,
    toolCallId: string,
    attempt: EngineAttempt,
    edit: unknown,
  ): Promise<ToolOutcome> {
    let result = await (execute
      ? execute(input, attempt, toolCallId)
      : requestClientOutput(attempt, toolCallId, { tool: name, input }, outputSchema));
    // The values that a generator yields are progress events.
    const lastValue = attempt.drainIfGenerator(result, emitProgress.bind(null, attempt));
    if (lastValue) result = await lastValue;

    if (!toModelOutput) return { output: toToolOutput(result), edit };
    const output = await convertOutput(name, () => toModelOutput({ toolCallId, input, output: result as never }));
    return { output, edit, original: attempt.isStreaming ? toToolOutput(result) : undefined };
  }

  const tracing = createToolTracing(name, behavior);
  return defineExecutor(
    { id: name, type: TOOL_TYPE, isSilent: true, tracing, retry: retry && excludeFinalErrors(retry), timeout, limit },
    runCall,
  );
}

function toResultValue({ output }: ToolOutcome): unknown {
  return toGenAiResult(output);
}

function emitProgress(attempt: EngineAttempt, data: unknown): void {
  attempt.emit({ type: 'custom', data, isPreliminary: true });
}

async function convertOutput(
  name: string,
  convert: () => ReturnType<NonNullable<ToolBehavior['toModelOutput']>>,
): Promise<ToolOutput> {
  try {
    const output = normalizeToolOutput(await convert());
    if (!/^(content|execution-denied|(error-)?(text|json))$/.test(output.type))
      throw new TypeError("toModelOutput must return an object such as { type: 'text', value }.");
    if (output.type !== 'json' && output.type !== 'error-json') return output;
    return { ...output, value: (toToolOutput(output.value) as typeof output).value };
  } catch (cause) {
    const message = `"${name}" ran, but its toModelOutput could not convert the result. Do not call it again.`;
    throw new SpanloomError('output_conversion_failed', message, { cause });
  }
}

function toDeniedOutput({ reason }: Approval): Extract<ToolOutput, { type: 'execution-denied' }> {
  return { type: 'execution-denied', reason: `The call was not approved${reason ? `: ${reason}` : '.'}` };
}

/** Asks for the approval that a provider needs to run its own tool. The tool's span follows with the provider's result. */
export const PROVIDER_APPROVAL: ExecutorDefinition = defineExecutor(
  { id: 'provider_approval', type: DYNAMIC_TOOL_TYPE, isSilent: true, tracing: { describeStart: () => undefined } },
  async (invocation, attempt): Promise<ToolOutcome> => {
    const { id, name, input, approvalId } = (invocation as ToolInvocation).call as Required<ToolCall>;
    const answer = await requestApproval(attempt, id, { tool: name, input }, undefined);
    const { approved, reason } = answer;
    const approval = { type: 'tool-approval-response', approvalId, approved, reason, providerExecuted: true } as const;
    if (approved) return { output: { type: 'text', value: 'Approved.' }, approval };
    // OpenAI's provider omits a result that names an approval, because the answer already says that it was denied.
    return { output: { ...toDeniedOutput(answer), providerOptions: { openai: { approvalId } } }, approval };
  },
);

/** Creates the executor for a call that must not run. `name` is `undefined` if the model generated it. */
export function createRejectingExecutor(name: string | undefined, error: ToolError): ExecutorDefinition {
  const traits = { id: name ?? UNKNOWN_TOOL, type: TOOL_TYPE, isSilent: true, tracing: createToolTracing(name) };
  return defineExecutor(traits, () => {
    throw error;
  });
}

function getArguments({ name, input, malformed }: ToolCall): unknown {
  if (malformed) throw createArgumentsError(name, 'they are not valid JSON, and may have been truncated');
  if (typeof input !== 'object' || input === null || Array.isArray(input))
    throw createArgumentsError(name, 'they must be a JSON object');
  return input;
}

function createArgumentsError(name: string, issues: string): ToolError {
  return new ToolError(`The arguments of ${name} are invalid: ${issues}`, { code: 'invalid_arguments' });
}

/** The same arguments would be invalid again, and a tool whose result could not be converted has had its effect. */
function excludeFinalErrors(retry: Retry): Retry {
  const isFinal = (error: unknown): boolean =>
    isSpanloomError(error, 'invalid_arguments') || isSpanloomError(error, 'output_conversion_failed');
  return { ...retry, when: (error) => !isFinal(error) && (retry.when?.(error) ?? true) };
}
