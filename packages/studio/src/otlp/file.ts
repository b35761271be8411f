import { gunzipSync } from 'node:zlib';
import { errorMessage } from '@spanloom/sink';
import { HttpError } from '../http-error.ts';
import type { Batch } from '../trace/types.ts';
import { readBatch } from './batch.ts';
import { parseDocument, splitDocuments } from './json-documents.ts';
import { decodeProtobuf } from './protobuf.ts';

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const UTF16_BOM = Buffer.from([0xff, 0xfe]);
const LENGTH_PREFIX_BYTES = 4;
const MAX_REPORTED_ERRORS = 3;

export interface OtlpFile {
  batch: Batch;
  /** One for each of the first few requests that were skipped. */
  warnings: string[];
}

/**
 * Reads an OTLP file, gzipped or not: JSON with one export request, an array or a sequence of them, or protobuf. An
 * invalid request in a sequence is skipped. Throws an `HttpError` if the file has nothing else.
 */
export function readOtlpFile(file: Buffer, maxBytes: number): OtlpFile {
  const bytes = startsWith(file, GZIP_MAGIC) ? decompressGzip(file, maxBytes) : file;
  const text = new TextDecoder(startsWith(bytes, UTF16_BOM) ? 'utf-16le' : 'utf-8').decode(bytes);
  // Every protobuf request has control characters among its first field tags and lengths.
  // oxlint-disable-next-line no-control-regex
  const { batches, errors } = /[\0-\x08\x0e-\x1f]/.test(text.slice(0, 256)) ? readProtobuf(bytes) : readJson(text);
  const batch = { sources: batches.flatMap((part) => part.sources), logs: batches.flatMap((part) => part.logs) };
  if (batch.logs.length === 0 && batch.sources.every((source) => source.spans.length === 0))
    throw new HttpError(400, errors[0] ?? 'The file contains no spans.');
  const warnings = errors.slice(0, MAX_REPORTED_ERRORS).map((error) => `${error} That request was skipped.`);
  if (errors.length > warnings.length) warnings.push(`${errors.length - warnings.length} more requests were skipped.`);
  return { batch, warnings };
}

const startsWith = (bytes: Buffer, prefix: Buffer): boolean => bytes.subarray(0, prefix.length).equals(prefix);

function decompressGzip(bytes: Buffer, maxBytes: number): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (cause) {
    if (cause instanceof RangeError)
      throw new HttpError(413, `The file exceeds ${maxBytes / 2 ** 20} MiB when decompressed.`, { cause });
    throw new HttpError(400, `The file is not valid gzip: ${errorMessage(cause)}.`, { cause });
  }
}

interface Requests {
  batches: Batch[];
  errors: string[];
}

function readJson(text: string): Requests {
  const requests: Requests = { batches: [], errors: [] };
  const documents = splitDocuments(text);
  for (const document of documents) {
    const { value, error } = parseDocument(document);
    try {
      if (error) requests.errors.push(error);
      else for (const batch of [value].flat().map(readBatch)) requests.batches.push(batch);
    } catch (cause) {
      requests.errors.push(`${documents.length > 1 ? `Line ${document.line}: ` : ''}${errorMessage(cause)}`);
    }
  }
  return requests;
}

function readProtobuf(bytes: Buffer): Requests {
  const requests: Requests = { batches: [], errors: [] };
  const messages = splitMessages(bytes);
  for (const [index, message] of messages.entries()) {
    const batch = tryDecoding('traces', message) ?? tryDecoding('logs', message);
    if (batch) requests.batches.push(batch);
    else if (index === 0) throw new HttpError(400, 'The file is neither JSON nor OTLP traces or logs in protobuf.');
    else requests.errors.push(`Request ${index + 1} is not OTLP traces or logs in protobuf.`);
  }
  return requests;
}

function tryDecoding(signal: 'traces' | 'logs', message: Buffer): Batch | undefined {
  try {
    return readBatch(decodeProtobuf(signal, message));
  } catch (error) {
    if (error instanceof HttpError && error.status === 400) return undefined;
    throw error;
  }
}

/** The Collector's file exporter writes each request after its length. A request itself never starts with a zero. */
function splitMessages(bytes: Buffer): Buffer[] {
  if (bytes[0] !== 0) return [bytes];
  const messages: Buffer[] = [];
  for (let offset = 0; offset + LENGTH_PREFIX_BYTES < bytes.length;) {
    const start = offset + LENGTH_PREFIX_BYTES;
    offset = start + bytes.readUInt32BE(offset);
    if (offset > start) messages.push(bytes.subarray(start, offset));
  }
  return messages;
}
