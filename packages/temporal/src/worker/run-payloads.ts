import type { RunSpec } from '@spanloom/workflow/scheduler';
import type { ChunkStore } from '../client/chunk-store.ts';
import { listLongTexts, replaceTexts } from '../texts.ts';

/** Converts one activity's messages to and from payloads, in which references take the place of long texts. */
export class RunPayloads {
  readonly run: RunSpec;
  readonly taskQueue: string;
  readonly #chunks: ChunkStore;
  /** By text, so that one which passes through the activity is not stored again. */
  readonly #references = new Map<string, string>();

  constructor(chunks: ChunkStore, run: RunSpec, taskQueue: string) {
    this.run = run;
    this.taskQueue = taskQueue;
    this.#chunks = chunks;
  }

  /** Stores `texts`, and returns a reference for each. */
  write(texts: readonly string[]): Promise<string[]> {
    return this.#chunks.write(this.run, this.taskQueue, texts);
  }

  read(reference: string): Promise<string> {
    return this.#chunks.read(reference);
  }

  /** Replaces the references in `message` with their texts, in place. */
  async expand<T>(message: T): Promise<T> {
    for (const [text, reference] of await this.#chunks.expand(message)) this.#references.set(text, reference);
    return message;
  }

  /** Replaces the longest texts of `message` with references, in place, until it has at most `maxBytes`. */
  async shrink<T>(message: T, maxBytes: number): Promise<T> {
    const references = this.#references;
    if (references.size > 0) replaceTexts(message, (text) => references.get(text));
    let excessBytes = Buffer.byteLength(JSON.stringify(message)) - maxBytes;
    if (excessBytes <= 0) return message;
    const selected = new Set<string>();
    for (const { text, savedBytes } of listLongTexts(message)) {
      selected.add(text);
      if ((excessBytes -= savedBytes) <= 0) break;
    }
    const texts = [...selected];
    for (const [index, reference] of (await this.write(texts)).entries()) references.set(texts[index]!, reference);
    replaceTexts(message, (text) => references.get(text));
    return message;
  }
}
