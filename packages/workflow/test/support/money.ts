/** Its private field is invisible to a structural comparison, so only its codec can tell two instances apart. */
export class Money {
  readonly #cents: number;
  constructor(cents: number) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}

export const MONEY_CODECS = {
  Money: {
    is: (value: unknown) => value instanceof Money,
    encode: ({ cents }: Money) => cents,
    decode: (cents: number) => new Money(cents),
  },
};
