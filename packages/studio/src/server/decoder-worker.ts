// The entry point of a `RequestDecoder`'s thread. It answers requests in the order of their arrival.
import { parentPort } from 'node:worker_threads';
import { errorMessage } from '@spanloom/sink';
import { HttpError } from '../http-error.ts';
import { parseJson, readBatch } from '../otlp/batch.ts';
import { decodeProtobuf } from '../otlp/protobuf.ts';
import { toRowChunks } from '../store/rows.ts';
import type { DecoderReply, ExportRequest } from './request-decoder.ts';

function decodeBody({ signal, encoding, body }: ExportRequest): unknown {
  if (encoding === 'json') return parseJson(new TextDecoder().decode(body));
  return decodeProtobuf(signal, Buffer.from(body.buffer, body.byteOffset, body.length));
}

const postReply = (reply: DecoderReply): void => parentPort!.postMessage(reply);

parentPort!.on('message', (request: ExportRequest) => {
  try {
    for (const rows of toRowChunks(readBatch(decodeBody(request)))) postReply({ type: 'rows', rows });
    postReply({ type: 'end' });
  } catch (error) {
    postReply({ type: 'error', status: error instanceof HttpError ? error.status : 500, message: errorMessage(error) });
  }
});
