import type { ProviderUsage } from './model-types.ts';

/** One call's tokens. A count that the provider did not report is `undefined`, never 0. */
export interface TokenCounts {
  /** Includes cached tokens. */
  readonly input: number | undefined;
  /** Includes reasoning tokens. */
  readonly output: number | undefined;
  readonly cacheRead: number | undefined;
  readonly cacheWrite: number | undefined;
  readonly reasoning: number | undefined;
}

/** One model call, for pricing. `provider` is the standard name, such as `openai`. */
export interface PricedCall {
  readonly provider: string;
  /** The model that responded, if the provider reports it, and otherwise the requested one. */
  readonly model: string;
  readonly requestedModel: string;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
}

/** Returns the price of a call in US dollars, or `undefined` if it is not known. */
export type PriceSource = (call: PricedCall) => number | undefined;

/** One call's tokens and cost, in the shape of a run's `usage`. */
interface CallUsage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly totalTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
  readonly reasoningTokens: number;
  readonly modelCalls: number;
  readonly partial: boolean;
  readonly cost: number | undefined;
  readonly costPartial: boolean;
}

function toCount(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
}

function sumCounts(main: unknown, ...rest: (number | undefined)[]): number | undefined {
  const first = toCount(main);
  return first === undefined ? undefined : rest.reduce<number>((total, part) => total + (part ?? 0), first);
}

export function getTokenCounts(usage: ProviderUsage | undefined): TokenCounts {
  const cacheRead = toCount(usage?.inputTokens?.cacheRead);
  const cacheWrite = toCount(usage?.inputTokens?.cacheWrite);
  const reasoning = toCount(usage?.outputTokens?.reasoning);
  return {
    input: toCount(usage?.inputTokens?.total) ?? sumCounts(usage?.inputTokens?.noCache, cacheRead, cacheWrite),
    output: toCount(usage?.outputTokens?.total) ?? sumCounts(usage?.outputTokens?.text, reasoning),
    cacheRead,
    cacheWrite,
    reasoning,
  };
}

export function computeCost(
  prices: PriceSource | undefined,
  names: Pick<PricedCall, 'provider' | 'model' | 'requestedModel'>,
  { input, output, cacheRead = 0, cacheWrite = 0 }: TokenCounts,
): number | undefined {
  if (!prices || input === undefined || output === undefined) return undefined;
  try {
    return toCount(
      prices({
        ...names,
        inputTokens: input,
        outputTokens: output,
        cacheReadTokens: cacheRead,
        cacheWriteTokens: cacheWrite,
      }),
    );
  } catch {
    // A failing price source must not discard a reply that has been paid for.
    return undefined;
  }
}

export function toUsage(
  { input, output, cacheRead = 0, cacheWrite = 0, reasoning = 0 }: TokenCounts,
  cost: number | undefined,
): CallUsage {
  return {
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    totalTokens: (input ?? 0) + (output ?? 0),
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    reasoningTokens: reasoning,
    modelCalls: 1,
    partial: input === undefined || output === undefined,
    cost,
    costPartial: cost === undefined,
  };
}
