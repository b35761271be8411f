/** The writes of an effect's function to one key. */
export interface KeyWrites {
  /** Their positions in the handler's log. */
  readonly positions: Set<number>;
  /** How many of them count as the handler's own, and not as a child's. */
  ownCount: number;
}

/** What an effect's function has done to the state so far. It includes the effects that the function runs. */
export class StateAccess {
  readonly writes: Map<string, KeyWrites> = new Map();
  /** By key: the number of the handler's logged reads after its last one. */
  readonly readCounts: Map<string, number> = new Map();
  readonly #parent: StateAccess | undefined;

  constructor(parent: StateAccess | undefined) {
    this.#parent = parent;
  }

  addRead(key: string, count: number): void {
    this.readCounts.set(key, count);
    this.#parent?.addRead(key, count);
  }

  addWrite(key: string, position: number | undefined, ownCount: number): void {
    const writes = this.writes.getOrInsert(key, { positions: new Set(), ownCount: 0 });
    if (position !== undefined) writes.positions.add(position);
    writes.ownCount += ownCount;
    this.#parent?.addWrite(key, position, ownCount);
  }
}
