import type { Finding } from './finding.ts';

/** A JSON escape at any level of nesting, other than a quote's, which delimits a value. */
const JSON_ESCAPE = /(?<!\\)\\+(?:u([\da-fA-F]{4})|([nrt/]))/g;
const JSON_CHARACTERS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '/': '/' };

/** An ASCII character that is percent-encoded, up to three times, or is an HTML entity. */
const WEB_ESCAPE = /%(?:25){0,2}([0-7][\da-f])|&(?:#x([\da-f]{2})|#(\d{2,3})|(lt|gt|amp|quot|apos|nbsp));/gi;
const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' };

/** Full-width forms, typographic spaces, and typographic dashes between digits. */
const VARIANT_CHARACTER = /[\uff01-\uff5e\u00a0\u2007\u2009\u202f\u3000]|[\u2010-\u2015\u2212](?<=[\d)]\s?.)(?=\s?\d)/g;
const FULL_WIDTH_OFFSET = 0xfee0;

export interface DecodedText {
  readonly text: string;
  /** Maps the offsets of `finding` to the original text. */
  readonly mapToOriginal: (finding: Finding) => Finding;
}

/** Decodes JSON escapes, so that `\n` or `\u0040` cannot conceal a secret. Returns `undefined` if there are none. */
export function decodeJsonEscapes(original: string): DecodedText | undefined {
  if (!original.includes('\\')) return undefined;
  return decode(original, JSON_ESCAPE, ({ 1: hex, 2: letter = '' }) =>
    hex === undefined ? JSON_CHARACTERS[letter]! : String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

/** Decodes percent-encoding and HTML entities. Returns `undefined` if there are none. */
export function decodeWebEscapes(original: string): DecodedText | undefined {
  if (original.search(WEB_ESCAPE) === -1) return undefined;
  return decode(original, WEB_ESCAPE, ({ 1: percentHex, 2: hex = percentHex, 3: decimal, 4: entity }) =>
    entity
      ? ENTITIES[entity.toLowerCase()]!
      : String.fromCharCode(hex === undefined ? Number(decimal) : Number.parseInt(hex, 16)),
  );
}

/** Replaces each variant of an ASCII character with that character, so that every offset stays the same. */
export function toAsciiVariants(text: string): string {
  return text.replace(VARIANT_CHARACTER, (character) => {
    if (character >= '\uff01') return String.fromCharCode(character.charCodeAt(0) - FULL_WIDTH_OFFSET);
    return /\s/.test(character) ? ' ' : '-';
  });
}

function decode(
  original: string,
  escapePattern: RegExp,
  getCharacter: (escape: RegExpExecArray) => string,
): DecodedText | undefined {
  const originalOffsets = new Uint32Array(original.length + 1);
  let text = '';
  let offset = 0;
  const copyUpTo = (end: number): void => {
    for (let index = offset; index <= end; index++) originalOffsets[text.length + index - offset] = index;
    text += original.slice(offset, end);
  };
  for (const escape of original.matchAll(escapePattern)) {
    copyUpTo(escape.index);
    text += getCharacter(escape);
    offset = escape.index + escape[0].length;
  }
  if (offset === 0) return undefined;
  copyUpTo(original.length);
  return {
    text,
    mapToOriginal: ({ start, end, mask }) => ({ start: originalOffsets[start]!, end: originalOffsets[end]!, mask }),
  };
}
