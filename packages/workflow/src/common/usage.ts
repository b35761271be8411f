/** The tokens and cost of a set of model calls. */
export interface Usage {
  /** Includes cached tokens. */
  readonly inputTokens: number;
  /** Includes reasoning tokens. */
  readonly outputTokens: number;
  readonly totalTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
  readonly reasoningTokens: number;
  readonly modelCalls: number;
  /** A call did not report its tokens, so the counts are a lower bound. */
  readonly partial: boolean;
  /** In US dollars. `undefined` until a call has a price. */
  readonly cost: number | undefined;
  /** A call has no price, so `cost` is a lower bound. */
  readonly costPartial: boolean;
}

/** A limit on the total usage of a run or an agent. */
export interface Budget {
  /** The limit on input and output tokens together. */
  readonly tokens?: number | undefined;
  /** The limit in US dollars. The agents need `prices`. */
  readonly cost?: number | undefined;
  /** What happens after a call with no token count or no price. Default: `'stop'`. */
  readonly onUnknown?: 'stop' | 'warn' | undefined;
}

export const NO_USAGE: Usage = Object.freeze({
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
  modelCalls: 0,
  partial: false,
  cost: undefined,
  costPartial: false,
});

export function addUsage(total: Usage, call: Usage): Usage {
  return {
    inputTokens: total.inputTokens + call.inputTokens,
    outputTokens: total.outputTokens + call.outputTokens,
    totalTokens: total.totalTokens + call.totalTokens,
    cacheReadTokens: total.cacheReadTokens + call.cacheReadTokens,
    cacheWriteTokens: total.cacheWriteTokens + call.cacheWriteTokens,
    reasoningTokens: total.reasoningTokens + call.reasoningTokens,
    modelCalls: total.modelCalls + call.modelCalls,
    partial: total.partial || call.partial,
    cost: call.cost === undefined ? total.cost : (total.cost ?? 0) + call.cost,
    costPartial: total.costPartial || call.costPartial,
  };
}
