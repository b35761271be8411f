import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { errorMessage } from '@spanloom/sink';
import { HttpError } from '../http-error.ts';

const MAX_MEBIBYTES = 32;
export const MAX_BODY_BYTES: number = MAX_MEBIBYTES * 2 ** 20;

function createTooLargeError(qualifier = ''): HttpError {
  const hint = 'Send smaller batches, or pass a file on the command line.';
  return new HttpError(413, `The body exceeds ${MAX_MEBIBYTES} MiB${qualifier}. ${hint}`);
}

export const getMediaType = (request: IncomingMessage): string =>
  (request.headers['content-type'] ?? '').split(';')[0]!.trim().toLowerCase();

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding !== 'gzip' && encoding !== 'identity')
    throw new HttpError(415, 'Content-Encoding must be gzip, or absent.');
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw createTooLargeError();

  const chunks: Buffer[] = [];
  let byteCount = 0;
  // Do not destroy the stream on an error, or the client would get a connection reset instead of the response.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    byteCount += chunk.length;
    if (byteCount > MAX_BODY_BYTES) throw createTooLargeError();
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (encoding === 'identity') return body;
  try {
    return await promisify(gunzip)(body, { maxOutputLength: MAX_BODY_BYTES, chunkSize: 2 ** 18 });
  } catch (cause) {
    if (cause instanceof RangeError) throw createTooLargeError(' when decompressed');
    throw new HttpError(400, `The body is not valid gzip: ${errorMessage(cause)}.`, { cause });
  }
}
