import { Attr } from '@spanloom/semconv';
import type { TokenCounts } from '@spanloom/sink/genai';
import type { MutableAttributes } from './call-scope.ts';

/** Sums the tokens and cost of a call's model calls. */
export class UsageTotals {
  #inputTokens: number | undefined;
  #outputTokens: number | undefined;
  #cost: number | undefined;
  #hasUnknownTokens = false;
  #hasUnknownCost = false;

  add({ input, output }: Pick<TokenCounts, 'input' | 'output'>, cost: number | undefined): void {
    if (input !== undefined) this.#inputTokens = (this.#inputTokens ?? 0) + input;
    if (output !== undefined) this.#outputTokens = (this.#outputTokens ?? 0) + output;
    if (cost !== undefined) this.#cost = (this.#cost ?? 0) + cost;
    this.#hasUnknownTokens ||= input === undefined || output === undefined;
    this.#hasUnknownCost ||= cost === undefined;
  }

  /** The totals are not `gen_ai.usage.*`, which backends would add to those of the `chat` spans. */
  toAttributes(): MutableAttributes {
    const attributes: MutableAttributes = {};
    attributes[Attr.totalInputTokens] = this.#inputTokens;
    attributes[Attr.totalOutputTokens] = this.#outputTokens;
    if (this.#hasUnknownTokens) attributes[Attr.usagePartial] = true;
    if (this.#cost !== undefined) attributes[Attr.cost] = this.#cost;
    if (this.#cost !== undefined && this.#hasUnknownCost) attributes[Attr.costPartial] = true;
    return attributes;
  }
}
