import type { SharedV4FileData } from '@ai-sdk/provider';

/** Bytes, base64 text, a URL, a file's id by provider, or the AI SDK's file data. */
export type FileInput =
  | Uint8Array
  | ArrayBuffer
  | string
  | URL
  | Record<string, string>
  | SharedV4FileData
  | { readonly type: 'data'; readonly data: ArrayBuffer | Uint8Array | string };

interface TypedFile {
  readonly data: SharedV4FileData;
  readonly mediaType: string;
}

/** Converts a file to the form that providers take. A `data:` URL becomes data, with the media type that it declares. */
export function toFile(input: FileInput, mediaType: string): TypedFile {
  if (input instanceof Uint8Array) return { data: { type: 'data', data: input }, mediaType };
  if (input instanceof ArrayBuffer) return toFile(new Uint8Array(input), mediaType);
  if (typeof input === 'string' || input instanceof URL) return parseFileText(String(input), mediaType);
  if (!('type' in input)) return { data: { type: 'reference', reference: input }, mediaType };
  const data = input as SharedV4FileData;
  if (data.type === 'url') return parseFileText(data.originalUrl ?? String(data.url), mediaType);
  return data.type === 'data' ? toFile(data.data, mediaType) : { data, mediaType };
}

function parseFileText(text: string, mediaType: string): TypedFile {
  const dataUrl = /^data:([^;,]*)([^,]*),/i.exec(text);
  if (dataUrl) {
    const payload = text.slice(dataUrl[0].length);
    const data = /;base64$/i.test(dataUrl[2]!) ? payload : decodePercentEscapes(payload).toString('base64');
    return { data: { type: 'data', data }, mediaType: dataUrl[1] || mediaType };
  }
  // Base64 contains no colon. A URL is passed to the provider, and is never downloaded here.
  if (!/^[a-z][\w+.-]{0,31}:/i.test(text)) return { data: { type: 'data', data: text }, mediaType };
  const url = new URL(text);
  return { data: { type: 'url', url, ...(url.href !== text && { originalUrl: text }) }, mediaType };
}

function decodePercentEscapes(text: string): Buffer {
  const bytes = Buffer.from(text).toString('latin1');
  return Buffer.from(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}
