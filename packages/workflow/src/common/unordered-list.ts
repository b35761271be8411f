/** The position of a value in an `UnorderedList`. */
export interface Slot<Value> {
  readonly value: Value;
  index: number;
}

/** A collection with constant-time removal. Most hold one value, for which a `Set` takes several times as long. */
export class UnorderedList<Value> {
  #slots: Slot<Value>[] | undefined;

  get size(): number {
    return this.#slots?.length ?? 0;
  }

  add(value: Value): Slot<Value> {
    const slot = { value, index: this.size };
    if (this.#slots) this.#slots.push(slot);
    else this.#slots = [slot];
    return slot;
  }

  /** Call it once for each slot that `add` has returned. */
  delete(slot: Slot<Value>): void {
    const last = this.#slots!.pop()!;
    if (last !== slot) this.#slots![(last.index = slot.index)] = last;
  }

  toArray(): Value[] {
    return this.#slots?.map(({ value }) => value) ?? [];
  }
}
