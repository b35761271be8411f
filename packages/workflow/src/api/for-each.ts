import { Attr } from '@spanloom/semconv';
import { SpanloomError } from '@spanloom/sink';
import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { unwrapRunError } from '../common/errors.ts';
import type { Payload } from '../common/messages.ts';
import type { AnyExecutor, Executor, InputOf, OutputOf } from '../graph/executor.ts';
import { getDefinition, type Attempt, type ExecutorDefinition } from '../runtime/execution.ts';
import type { ChildCall } from '../runtime/run-child.ts';
import { isRunLevelError, runChildren } from '../runtime/run-children.ts';

type CollectMode = 'collect' | ((error: unknown) => 'collect' | 'fail');

/** The argument of `onProgress`. */
export interface ForEachProgress {
  /** The number of finished items, including those that failed. */
  readonly done: number;
  readonly failed: number;
  readonly total: number;
}

/** The options of `forEach`. */
export interface ForEachOptions {
  /** Default: `forEach(ID)`, where ID is the executor's id. */
  readonly id?: string | undefined;
  /** The maximum number of items that run concurrently. Default: 8. */
  readonly concurrency?: number | undefined;
  /** `'fail'`, the default, stops at the first failure. `'collect'` returns each item's value or error. A function chooses for each error. */
  readonly onError?: 'fail' | CollectMode | undefined;
  /** Called after each item. After a resume, the saved items count too. */
  readonly onProgress?: ((progress: ForEachProgress) => void) | undefined;
  /** `'linked'` gives each item its own trace, linked to this executor's span. Default: `'nested'`. */
  readonly trace?: 'nested' | 'linked' | undefined;
}

/** The result of one item when errors are collected. */
export type Collected<T> =
  | { readonly ok: true; readonly value: T; readonly error: undefined }
  | { readonly ok: false; readonly value: undefined; readonly error: unknown };

const FOR_EACH_RULES: OptionRules<ForEachOptions> = {
  id: is.nonEmptyString,
  concurrency: is.integer(1),
  onError: is.either(is.oneOf('fail', 'collect'), is.function),
  onProgress: is.function,
  trace: is.oneOf('nested', 'linked'),
};

function createCollectors(mode: CollectMode, attempt: Attempt): Pick<ChildCall, 'mapOutput' | 'mapError'> {
  return {
    mapOutput: (value): Collected<unknown> => ({ ok: true, value, error: undefined }),
    mapError(thrown): Collected<unknown> {
      const error = unwrapRunError(thrown);
      if (isRunLevelError(error, attempt) || (mode !== 'collect' && mode(error) === 'fail')) throw thrown;
      return { ok: false, value: undefined, error };
    },
  };
}

/** Creates an executor that maps an array through `executor`, keeping the order. A finished item never runs again. */
export function forEach<Item extends AnyExecutor>(
  executor: Item,
  options: ForEachOptions & { readonly onError: CollectMode },
): Executor<readonly InputOf<Item>[], Collected<Payload<OutputOf<Item>>>[], false>;
export function forEach<Item extends AnyExecutor>(
  executor: Item,
  options?: ForEachOptions & { readonly onError?: 'fail' | undefined },
): Executor<readonly InputOf<Item>[], Payload<OutputOf<Item>>[], false>;
export function forEach(executor: AnyExecutor, options: ForEachOptions = {}): AnyExecutor {
  const item = getDefinition(executor, 'forEach', 'executor');
  const { id = `forEach(${item.id})`, concurrency = 8, onError = 'fail', trace, onProgress } = options;
  checkOptions(id, options, FOR_EACH_RULES);

  const definition: ExecutorDefinition = {
    id,
    type: 'forEach',
    isContainer: true,
    item,
    handle(items, attempt) {
      if (!Array.isArray(items)) throw new SpanloomError('invalid_input', `The input of "${id}" must be an array.`);
      const collectors = onError === 'fail' ? undefined : createCollectors(onError, attempt);
      attempt.span?.set({ attributes: { [Attr.itemCount]: items.length } });
      let [done, failed] = [0, 0];
      return runChildren(attempt, {
        count: items.length,
        concurrency,
        isIndexed: true,
        newTrace: trace === 'linked',
        getCall: (index) => ({ key: String(index), definition: item, input: items[index], ...collectors }),
        onResult(result) {
          if (collectors && !(result as Collected<unknown>).ok) failed++;
          onProgress?.({ done: ++done, failed, total: items.length });
        },
      });
    },
  };
  return { id, '~definition': definition };
}
