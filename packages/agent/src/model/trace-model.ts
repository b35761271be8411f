import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import { guard, type TelemetrySink } from '@spanloom/sink';
import { describeChat, joinEnclosingChat, type PriceSource } from '@spanloom/sink/genai';
import { checkOption, checkOptions, is } from '@spanloom/sink/util';
import { EngineContext } from '@spanloom/workflow/engine';
import { isInCountedCall, trackCountedCalls } from './counted-call.ts';
import { MODEL_RULE, unwrapModel, WRAPPED_MODEL, type LanguageModel } from './language-model.ts';
import { TracedCall } from './traced-call.ts';

/** The options of `traceModel`. */
export interface TraceModelOptions {
  /** Adds the cost of each call to its span, and to the `usage` of a run in which it is made. */
  readonly prices?: PriceSource | undefined;
}

/**
 * Wraps a model for use with the plain AI SDK. Each call emits a `chat` span under the ambient span, and its metrics.
 * In a run, with or without `telemetry`, a call also counts in the run's `usage`, and a spent budget rejects it.
 */
export function traceModel<Model extends LanguageModel>(
  model: Model,
  telemetry: TelemetrySink | undefined,
  options: TraceModelOptions = {},
): Model {
  checkOption('traceModel', 'model', model, is.required(MODEL_RULE));
  checkOptions('traceModel', options, { prices: is.function });
  trackCountedCalls();
  const inner = unwrapModel(model);

  /** Resolves when the budget has room for the call. */
  function startCall(callOptions: LanguageModelV4CallOptions, isStreaming: boolean): Promise<TracedCall> {
    const hasOwnSpan = telemetry !== undefined && !joinEnclosingChat(telemetry, options.prices);
    function createCall(): TracedCall {
      const span = hasOwnSpan ? guard(telemetry).start(describeChat(inner, callOptions, isStreaming)) : undefined;
      return new TracedCall(span, inner, callOptions.abortSignal, options.prices, context?.usage);
    }
    const context = EngineContext.current;
    return new Promise((resolve, reject) => {
      if (!context) return resolve(createCall());
      const admit = async (): TracedCall['ended'] => {
        const call = createCall();
        resolve(call);
        return await call.ended;
      };
      context.usage.runWithinBudget(context, admit).catch(reject);
    });
  }

  const overrides: Pick<LanguageModelV4, 'doGenerate' | 'doStream'> & { [WRAPPED_MODEL]: LanguageModelV4 } = {
    [WRAPPED_MODEL]: inner,
    doGenerate: async (callOptions) =>
      await (isInCountedCall()
        ? inner.doGenerate(callOptions)
        : (await startCall(callOptions, false)).generate(callOptions)),
    doStream: async (callOptions) =>
      await (isInCountedCall()
        ? inner.doStream(callOptions)
        : (await startCall(callOptions, true)).stream(callOptions)),
  };
  // Getters and methods are read from the model itself, because they may use its private fields.
  return new Proxy(Object.create(Object.getPrototypeOf(model) as object) as Model, {
    get(_, key) {
      if (Object.hasOwn(overrides, key)) return Reflect.get(overrides, key) as unknown;
      const value: unknown = Reflect.get(model, key);
      return typeof value === 'function' && key !== 'constructor' ? (value.bind(model) as unknown) : value;
    },
    has: (_, key) => key in model,
  });
}
