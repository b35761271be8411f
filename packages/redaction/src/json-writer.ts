import { getFieldKind, isPhonePart } from './field-names.ts';
import { REDACTED } from './finding.ts';
import { applyMask, type JsonFragment } from './json-string.ts';
import { writeLongStrings, type LongString } from './long-strings.ts';
import type { Masker } from './masker.ts';
import { stringifyPlainData } from './plain-json.ts';
import { TRUNCATION_MARKER } from './truncation.ts';
import { formatBigInt, readProperty, replaceDataUrl, toSerializable, UNREADABLE } from './values.ts';

const MAX_DEPTH = 100;

/** Printable ASCII that needs no escape. */
const PLAIN_ASCII = /^[ !#-[\]-~]*$/;

/** The last item of a truncated array or object. */
interface Marker {
  readonly text: string;
  readonly bytes: number;
}

const createMarker = (text: string): Marker => ({ text, bytes: Buffer.byteLength(text) });
const ARRAY_MARKER = createMarker(`"${TRUNCATION_MARKER}"`);
const OBJECT_MARKER = createMarker(`"${TRUNCATION_MARKER}":true`);
const PARTS_MARKER = createMarker(`{"type":"text","content":"${TRUNCATION_MARKER}"}`);

/** In a message (depth 0), the depth of its array of parts. Each part is one deeper. */
const PARTS_DEPTH = 1;

/** `'omitted'` is for a value that JSON omits, and `'too-large'` for one whose truncated form still exceeds the limit. */
type WriteResult = JsonFragment | 'omitted' | 'too-large';

/** Serialises `value` within `maxBytes`. `messages` is the array that contains it, if it is a GenAI message. */
export function writeJson(value: unknown, maxBytes: number, mask: Masker | undefined, messages?: object): WriteResult {
  const plainJson = mask ? undefined : stringifyPlainData(value, maxBytes);
  return plainJson ?? new JsonWriter(maxBytes, mask, messages).write(value);
}

/**
 * Serialises one value in one pass, reading each property once. When the output exceeds `maxBytes`, it rolls back to
 * the last checkpoint at which a truncation marker and the closing brackets were within the limit. A long string only
 * reserves a few bytes during the pass and is written last, so that it cannot displace the fields after it.
 */
class JsonWriter {
  readonly #maxBytes: number;
  readonly #mask: Masker | undefined;
  /** The array that contains the value, if that is a GenAI message, which must keep its schema when truncated. */
  readonly #messages: object | undefined;
  /** A string with more characters than this is a `LongString`, and reserves this many bytes. */
  readonly #reservedBytes: number;

  readonly #parts: string[] = [];
  readonly #longStrings: LongString[] = [];
  readonly #ancestors: object[] = [];
  /** The size of the output, including the closing brackets that are not written yet. */
  #bytes = 0;
  #closers = '';
  /** Omitted properties add no bytes, so their number is bounded separately. */
  #omittedCount = 0;
  /** The name of the phone field whose array or object is being written, which also names the numbers in it. */
  #phoneFieldName: string | undefined;
  #checkpoint: { partCount: number; bytes: number; comma: string; marker: Marker; closers: string } | undefined;

  constructor(maxBytes: number, mask: Masker | undefined, messages?: object) {
    this.#maxBytes = maxBytes;
    this.#mask = mask;
    this.#messages = messages;
    this.#reservedBytes = Math.max(24, Math.min(256, maxBytes >>> 4));
  }

  write(value: unknown): WriteResult {
    const resolved = this.#resolveValue(value, '');
    if (isOmittedByJson(resolved)) return 'omitted';
    const isComplete = this.#writeValue('', resolved, value);
    if (!isComplete && !this.#rollBack()) return 'too-large';

    const otherBytes = this.#bytes - this.#longStrings.length * this.#reservedBytes;
    const written = writeLongStrings(this.#parts, this.#longStrings, this.#maxBytes - otherBytes, this.#mask);
    const isTruncated = !isComplete || written.isTruncated;
    return { text: this.#parts.join(''), bytes: otherBytes + written.bytes, isTruncated };
  }

  #resolveValue(value: unknown, key: string | number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (value === this.#messages || this.#ancestors.includes(value)) return '[Circular]';
    return toSerializable(value, key, this.#maxBytes - this.#bytes + 1);
  }

  /** Writes the ASCII `prefix` and then the value. Like each method below, it returns false once `maxBytes` is exceeded. */
  #writeValue(prefix: string, value: unknown, original: unknown): boolean {
    switch (typeof value) {
      case 'string':
        return this.#writeString(prefix, replaceDataUrl(value));
      case 'number':
        return this.#writeNumber(prefix, value);
      case 'boolean':
        return this.#writeAscii(prefix + String(value));
      case 'bigint':
        return this.#writeString(prefix, formatBigInt(value));
      case 'object':
        if (value !== null) return this.#writeContainer(prefix, value, original as object);
    }
    return this.#writeAscii(`${prefix}null`);
  }

  #writeNumber(prefix: string, value: number): boolean {
    const digits = Number.isFinite(value) ? String(value) : 'null';
    const maskedDigits = applyMask(digits, this.#mask);
    return maskedDigits === digits ? this.#writeAscii(prefix + digits) : this.#writeLiteral(prefix, maskedDigits);
  }

  #writeString(prefix: string, text: string): boolean {
    if (text.length <= this.#reservedBytes) return this.#writeLiteral(prefix, applyMask(text, this.#mask));
    this.#writeAscii(prefix);
    this.#longStrings.push({ partIndex: this.#parts.length, text });
    return this.#append('', this.#reservedBytes);
  }

  #writeLiteral(prefix: string, text: string): boolean {
    if (PLAIN_ASCII.test(text)) return this.#writeAscii(`${prefix}"${text}"`);
    const literal = JSON.stringify(text);
    return this.#append(prefix + literal, prefix.length + Buffer.byteLength(literal));
  }

  #writeContainer(prefix: string, value: object, original: object): boolean {
    if (this.#ancestors.length >= MAX_DEPTH) return this.#writeLiteral(prefix, TRUNCATION_MARKER);
    let keys: string[] | undefined;
    let length: number;
    try {
      keys = Array.isArray(value) ? undefined : Object.keys(value);
      length = Number((keys ?? (value as unknown[])).length);
    } catch {
      return this.#writeLiteral(prefix, UNREADABLE);
    }

    const outerClosers = this.#closers;
    const closer = keys ? '}' : ']';
    const marker = this.#getMarker(keys === undefined);
    if (!this.#append(prefix + (keys ? '{' : '['), prefix.length + 2)) return false;
    this.#closers = closer + outerClosers;
    this.#ancestors.push(original);
    if (!(keys ? this.#writeFields(value, keys, marker) : this.#writeItems(value, length, marker))) return false;
    this.#ancestors.pop();
    this.#closers = outerClosers;
    return this.#append(closer, 0);
  }

  #writeItems(array: object, length: number, marker: Marker | undefined): boolean {
    const phoneFieldName = this.#phoneFieldName;
    let name: unknown;
    for (let index = 0; index < length; index++) {
      const comma = index === 0 ? '' : ',';
      this.#saveCheckpoint(comma, marker);
      const item = readProperty(array, index);
      const resolved = this.#resolveValue(item, index);
      if (!this.#writeNamedValue(phoneFieldName ?? name, comma, resolved, item)) return false;
      // Headers and the entries of a Map are name-value pairs.
      if (length === 2) name = resolved;
    }
    return true;
  }

  #writeFields(object: object, keys: readonly string[], marker: Marker | undefined): boolean {
    const phoneFieldName = this.#phoneFieldName;
    let comma = '';
    let name: unknown;
    for (const key of keys) {
      this.#saveCheckpoint(comma, marker);
      const field = readProperty(object, key);
      const resolved = this.#resolveValue(field, key);
      if (isOmittedByJson(resolved)) {
        if (++this.#omittedCount > this.#maxBytes) return false;
        continue;
      }
      if (!this.#writeString(comma, key)) return false;
      const inheritedName = phoneFieldName !== undefined && isPhonePart(key) ? phoneFieldName : undefined;
      if (!this.#writeNamedValue(inheritedName ?? (key === 'value' ? name : key), ':', resolved, field)) return false;
      // Form fields and settings have the form `{ name, value }`.
      if (key === 'name' || key === 'key') name = resolved;
      comma = ',';
    }
    return true;
  }

  #writeNamedValue(name: unknown, prefix: string, value: unknown, original: unknown): boolean {
    const isNamed = this.#mask !== undefined && typeof name === 'string';
    if (isNamed && this.#mask.hides(name, value)) return this.#writeLiteral(prefix, REDACTED);
    if (typeof value === 'object' && this.#mask)
      this.#phoneFieldName = isNamed && getFieldKind(name) === 'phone' ? name : undefined;
    return this.#writeValue(prefix, value, original);
  }

  /** Returns `undefined` where truncation would break a message's schema: among its own fields, or those of a part. */
  #getMarker(isArray: boolean): Marker | undefined {
    const depth = this.#ancestors.length;
    if (this.#messages === undefined || depth > PARTS_DEPTH + 1) return isArray ? ARRAY_MARKER : OBJECT_MARKER;
    return isArray && depth === PARTS_DEPTH ? PARTS_MARKER : undefined;
  }

  #saveCheckpoint(comma: string, marker: Marker | undefined): void {
    if (marker === undefined) return;
    const bytes = this.#bytes + comma.length + marker.bytes;
    if (bytes > this.#maxBytes) return;
    this.#checkpoint = { partCount: this.#parts.length, bytes, comma, marker, closers: this.#closers };
  }

  #rollBack(): boolean {
    if (!this.#checkpoint) return false;
    const { partCount, bytes, comma, marker, closers } = this.#checkpoint;
    this.#parts.length = partCount;
    this.#longStrings.length = this.#longStrings.findLastIndex(({ partIndex }) => partIndex < partCount) + 1;
    this.#parts.push(comma, marker.text, closers);
    this.#bytes = bytes;
    return true;
  }

  #writeAscii(text: string): boolean {
    return this.#append(text, text.length);
  }

  #append(text: string, bytes: number): boolean {
    this.#parts.push(text);
    this.#bytes += bytes;
    return this.#bytes <= this.#maxBytes;
  }
}

function isOmittedByJson(value: unknown): boolean {
  return value === undefined || typeof value === 'function' || typeof value === 'symbol';
}
