/** A map for the usual case of one entry, which needs no `Map`, and no hash of a key that was just concatenated. */
export class SmallMap<Value> {
  #firstKey: string | undefined;
  #firstValue: Value | undefined;
  #others: Map<string, Value> | undefined;

  get(key: string): Value | undefined {
    return key === this.#firstKey ? this.#firstValue : this.#others?.get(key);
  }

  set(key: string, value: Value): void {
    if (key === (this.#firstKey ??= key)) this.#firstValue = value;
    else (this.#others ??= new Map()).set(key, value);
  }

  listKeys(): string[] {
    if (this.#firstKey === undefined) return [];
    return this.#others ? [this.#firstKey, ...this.#others.keys()] : [this.#firstKey];
  }
}
