import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Sent } from '../common/messages.ts';
import { HANDLER_RULES, NAME_RULE, type HandlerOptions } from '../common/options.ts';
import { SCHEMA_RULE, type Schema } from '../common/schema.ts';
import type { Executor } from '../graph/executor.ts';
import type { Attempt, ExecutorDefinition, ExecutorTracing } from '../runtime/execution.ts';
import { HandlerContext, type Context } from './context.ts';

/** The signature of `executor`, for handlers whose second argument is `Ctx`. */
export interface ExecutorFactory<Ctx> {
  <S extends Schema, Returned>(
    id: string,
    handler: (message: StandardSchemaV1.InferOutput<S>, ctx: Ctx) => Returned,
    options: HandlerOptions & {
      /** A message that is invalid against it is dropped as a type mismatch. The handler receives the schema's output. */
      readonly input: S;
    },
  ): Executor<StandardSchemaV1.InferInput<S>, Sent<Returned>, true>;
  <Input, Returned>(
    id: string,
    handler: (message: Input, ctx: Ctx) => Returned,
    options?: HandlerOptions & { readonly input?: undefined },
  ): Executor<Input, Sent<Returned>, false>;
}

type ExecutorOptions = HandlerOptions & { readonly input?: Schema | undefined };

const EXECUTOR_RULES: OptionRules<ExecutorOptions> = {
  ...HANDLER_RULES,
  input: SCHEMA_RULE,
};

/** Creates a function like `executor`, named `name` in errors, whose handlers receive an instance of `ContextClass`. */
export function createExecutorFactory<Ctx>(
  name: string,
  ContextClass: new (attempt: Attempt) => Ctx,
  tracing?: ExecutorTracing,
): ExecutorFactory<Ctx> {
  return (id: string, handler: (message: never, ctx: Ctx) => unknown, options: ExecutorOptions = {}) => {
    checkOption(name, 'id', id, NAME_RULE);
    checkOption(id, 'handler', handler, is.required(is.function));
    checkOptions(id, options, EXECUTOR_RULES);
    const { input, retry, timeout, limit } = options;
    const definition: ExecutorDefinition = {
      id,
      type: 'function',
      implementation: handler.name || id,
      input,
      retry,
      timeout,
      limit,
      tracing,
      handle: (message, attempt) => handler(message as never, new ContextClass(attempt)),
    };
    return { id, '~definition': definition };
  };
}

/**
 * Creates a workflow step from a handler. A returned value is sent as one message, an async generator sends many,
 * and `undefined` sends none.
 */
export const executor: ExecutorFactory<Context> = createExecutorFactory<Context>('executor', HandlerContext);
