import protobuf from 'protobufjs';
import { HttpError } from '../http-error.ts';

/** An empty message takes 2 bytes on the wire and about 100 in memory, so the body limit does not bound memory. */
const MAX_FIELDS = 4_000_000;

/** Longer strings seldom repeat. It must be below 128, so that the length is a varint of one byte. */
const MAX_CACHED_LENGTH = 64;
const CACHE_MASK = 1023;

/** Limits the number of fields, and decodes each repeated key or name once, which saves a quarter of the time. */
export class RequestReader extends protobuf.BufferReader {
  override discardUnknown = true;
  #fieldCount = 0;
  /** Recent short ASCII strings, by the hash of their bytes. */
  readonly #strings = Array.from({ length: CACHE_MASK + 1 }, () => '');

  override tag(): number {
    if (++this.#fieldCount > MAX_FIELDS) {
      throw new HttpError(413, `The request has more than ${MAX_FIELDS} protobuf fields. Send smaller batches.`);
    }
    return super.tag();
  }

  override string(): string {
    const { buf: bytes, pos: position } = this;
    const length = bytes[position] ?? Infinity;
    const start = position + 1;
    if (length > MAX_CACHED_LENGTH || start + length > this.len) return super.string();
    let hash = length;
    let isAscii = true;
    for (let index = start; index < start + length; index++) {
      hash = (hash * 31 + bytes[index]!) | 0;
      isAscii &&= bytes[index]! < 0x80;
    }
    if (!isAscii) return super.string();
    const cached = this.#strings[hash & CACHE_MASK]!;
    let matchCount = 0;
    while (matchCount < cached.length && cached.charCodeAt(matchCount) === bytes[start + matchCount]) matchCount++;
    if (cached.length !== length || matchCount !== length) return (this.#strings[hash & CACHE_MASK] = super.string());
    this.pos = start + length;
    return cached;
  }
}
