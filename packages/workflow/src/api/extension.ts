import { SpanloomError } from '@spanloom/sink';
import { sendAll } from '../common/messages.ts';
import { HANDLER_RULES, NAME_RULE, RUN_SETTINGS_RULES } from '../common/options.ts';
import { GRAPH_RULES } from '../graph/build-graph.ts';
import type { Graph } from '../graph/graph.ts';
import type { ExecutorDefinition } from '../runtime/execution.ts';
import { runNested } from '../runtime/runnable-run.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { EngineAttempt, EngineContext } from './engine-context.ts';
import { createRunnable, type Runnable } from './runnable.ts';

/** Incremented by each incompatible change to `@spanloom/workflow/engine`. */
const ENGINE_VERSION = 1;

/** The validation rules of the engine's options, for extensions whose options include them. */
export const OPTION_RULES = {
  name: NAME_RULE,
  handler: HANDLER_RULES,
  graph: GRAPH_RULES,
  settings: RUN_SETTINGS_RULES,
} as const;

/** Creates an executor's definition from its traits, and a handler that receives the engine's extension interface. */
export function defineExecutor(
  traits: Omit<ExecutorDefinition, 'handle'>,
  handler: (message: unknown, attempt: EngineAttempt) => unknown,
): ExecutorDefinition {
  return { ...traits, handle: (message, attempt) => handler(message, new EngineAttempt(attempt)) };
}

export interface RunnableSpec extends Omit<RunnableDefinition<EngineContext>, 'executor'> {
  /** The version of the extension interface that the caller was written for. */
  readonly engineVersion: number;
  readonly executor: Omit<ExecutorDefinition, 'handle'> & { readonly graph: Graph };
}

/** Creates a new kind of runnable, with the methods of a workflow. Used as an executor, it sends its outputs. */
export function defineRunnable({ engineVersion, ...spec }: RunnableSpec): Runnable<unknown, unknown> {
  if (engineVersion !== ENGINE_VERSION) {
    const message = `"${spec.executor.id}" needs version ${engineVersion} of the engine interface, and @spanloom/workflow has version ${ENGINE_VERSION}. Upgrade the Spanloom packages together.`;
    throw new SpanloomError('invalid_option', message);
  }
  const runnable: RunnableDefinition = {
    ...spec,
    executor: {
      ...spec.executor,
      handle: async (message, attempt) => sendAll((await runNested(runnable, message, attempt)).outputs),
    },
    createInvocation: (context) => spec.createInvocation(new EngineContext(context)),
  };
  return createRunnable(runnable);
}
