import type { FieldVisitor } from './fields.ts';
import { tokenizeText } from './tokens.ts';

/** Converts records to the text that is indexed. The spans of a batch repeat most texts, so it caches their tokens. */
export class WordCollector {
  readonly #linesByText = new Map<string, string>();

  /** Returns one line for each text of `record`, with its tokens between spaces. */
  collectLines<Item>(visitFields: (record: Item, visit: FieldVisitor) => void, record: Item): string[] {
    const lines: string[] = [];
    visitFields(record, (_field, text) => {
      const line = this.#linesByText.getOrInsertComputed(text, toLine);
      if (line) lines.push(line);
    });
    return lines;
  }
}

function toLine(text: string): string {
  const tokens = tokenizeText(text);
  return tokens && ` ${tokens} \n`;
}
