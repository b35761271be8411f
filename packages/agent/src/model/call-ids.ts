import type { Message } from '../messages/types.ts';

/** Some providers give two calls the same id, or none, and others reject a history in which an id occurs twice. */
export class CallIdAllocator {
  readonly #history: readonly Message[];
  readonly #allocated: string[] = [];

  constructor(history: readonly Message[]) {
    this.#history = history;
  }

  /** Returns `givenId` if no call of the history or of this reply has it, and otherwise a new id. */
  allocate(givenId: string): string {
    let id = givenId;
    for (let suffix = this.#history.length + this.#allocated.length; id === '' || this.#isUsed(id); suffix++) {
      id = `${givenId || 'call'}_${suffix}`;
    }
    this.#allocated.push(id);
    return id;
  }

  #isUsed(id: string): boolean {
    for (const { role, content } of this.#history) {
      if (role !== 'assistant') continue;
      for (const part of content) if (part.type === 'tool-call' && part.toolCallId === id) return true;
    }
    return this.#allocated.includes(id);
  }
}
