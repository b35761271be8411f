import type { Context, MaybePromise } from '@spanloom/workflow';
import type { ToolSet, ToolSource } from '../tools/tool-set.ts';

/** Calls the `model`, `instructions` and `tools` functions for one attempt of a node. */
export class OptionEvaluator {
  readonly #nodeContext: Context;
  #optionContext: Context | undefined;
  /** The last result of a `tools` function. A reply's calls run with the tools that its model was offered. */
  #offered: { readonly source: ToolSource; readonly tools: ToolSet } | undefined;

  constructor(ctx: Context) {
    this.#nodeContext = ctx;
  }

  evaluate<Value>(option: (ctx: Context) => MaybePromise<Value>): MaybePromise<Value> {
    return option((this.#optionContext ??= numberRepeatedKeys(this.#nodeContext)));
  }

  async evaluateTools(source: Exclude<ToolSource, ToolSet>): Promise<ToolSet> {
    return (this.#offered = { source, tools: await this.evaluate(source) }).tools;
  }

  /** Evaluates `source` only if no model call of this attempt has. */
  getOfferedTools(source: Exclude<ToolSource, ToolSet>): MaybePromise<ToolSet> {
    return this.#offered?.source === source ? this.#offered.tools : this.evaluateTools(source);
  }
}

/**
 * Keys are unique in an attempt, but an option's function cannot know how often an attempt calls it. In the returned
 * context, each repeated key of `once` or `run` gets a suffix, so that each evaluation has its own record.
 */
function numberRepeatedKeys(ctx: Context): Context {
  const useCounts = new Map<string, number>();
  function toUniqueKey(key: string): string {
    const count = (useCounts.get(key) ?? 0) + 1;
    useCounts.set(key, count);
    return count === 1 ? key : `${key}#${count}`;
  }
  const overrides: Pick<Context, 'once' | 'run'> = {
    once: (key, effect) => ctx.once(toUniqueKey(key), effect),
    run: (key, executor, input) => ctx.run(toUniqueKey(key), executor, input),
  };
  return new Proxy(ctx, {
    get(_, name) {
      if (name === 'once' || name === 'run') return overrides[name];
      // The context's getters and methods use its private fields, which a proxy does not have.
      const value: unknown = Reflect.get(ctx, name);
      return typeof name === 'symbol' && typeof value === 'function' ? (value.bind(ctx) as unknown) : value;
    },
  });
}
