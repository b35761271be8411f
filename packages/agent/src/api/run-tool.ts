import type { SpanSpec } from '@spanloom/sink';
import { checkOptions, is } from '@spanloom/sink/util';
import type { RunEvent, RunOptions } from '@spanloom/workflow';
import {
  buildGraph,
  defineExecutor,
  defineRunnable,
  OPTION_RULES,
  type ExecutorTracing,
} from '@spanloom/workflow/engine';
import { NO_TRACING } from '../strategy/node-spans.ts';
import { callTools, type ToolResult } from '../tools/call-tools.ts';
import { createToolSet } from '../tools/tool-set.ts';
import type { AnyTool } from '../tools/tool.ts';

/** The options of `runTool`. */
export interface RunToolOptions extends Omit<RunOptions, 'store' | 'lease' | 'runId' | 'record'> {
  /** Default: a random UUID. */
  readonly callId?: string | undefined;
  /** Receives the call's events, including those of nested runs. */
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
  /** Changes the name, kind, attributes or parent of the call's span, as a server needs to. */
  readonly span?: ((spec: SpanSpec) => SpanSpec) | undefined;
}

/**
 * Calls a tool outside an agent, with its validation, timeout, retries and span, and returns what a model would receive.
 * It cannot pause, so a call of a client tool, or one that needs approval, fails with `store_required` and does not run.
 */
export async function runTool(tool: AnyTool, input: unknown, options: RunToolOptions = {}): Promise<ToolResult> {
  checkOptions('runTool', options, {
    ...OPTION_RULES.settings,
    callId: is.string,
    onEvent: is.function,
    span: is.function,
  });
  const { callId = crypto.randomUUID(), onEvent, span = (spec) => spec, ...runOptions } = options;
  const spec = tool['~tool'];
  const id = spec.name;
  const tracing: ExecutorTracing = {
    ...spec.executor.tracing,
    describeStart: (execution) =>
      span({ ...spec.executor.tracing!.describeStart(execution)!, maxContent: options.content }),
  };
  const tools = createToolSet(id, [{ ...spec, executor: { ...spec.executor, tracing } }]);
  const definition = defineExecutor({ id, type: 'function', tracing: NO_TRACING }, async (_, attempt) => {
    return (await callTools(attempt, { key: 'call', calls: [{ id: callId, name: id, input }], tools }))[0];
  });
  const caller = { id, '~definition': definition };
  const graph = buildGraph(id, { start: caller, output: caller });
  const runnable = defineRunnable({
    engineVersion: 1,
    executor: { id, type: 'function', graph },
    createInvocation: (context) => ({ run: (message) => context.runGraph(graph, message) }),
  });
  if (!onEvent) return (await runnable.run(input, runOptions)).output as ToolResult;
  const stream = runnable.stream(input, runOptions);
  for await (const event of stream) onEvent(event);
  return (await stream.result).output as ToolResult;
}
