import { randomBytes } from 'node:crypto';
import type { RunSpec } from '@spanloom/workflow/scheduler';
import type { Client, Payload } from '@temporalio/client';
import { CHUNK_WORKFLOW_TYPE } from '../contract.ts';
import { listTexts, replaceTexts } from '../texts.ts';

/** Temporal logs a warning for a payload of 512 KiB. */
const MAX_CHUNK_BYTES = 500_000;

/** Leaves room for the other argument, and for what a payload codec adds. */
const CHUNK_TO_PAYLOAD_RATIO = 0.5;

const MAX_CACHED_CHUNKS = 128;
const MAX_CONCURRENT_REQUESTS = 16;

/** A chunk's workflow only decides when it may expire, so no worker need load it while most runs are still open. */
const START_DELAY = '1 hour';

/** `@BLOB:CHUNK_SIZE:OFFSET:LENGTH`, in bytes. No encoded text starts with `@`. */
const REFERENCE = /^@([\w-]{16}):(\d+):(\d+):(\d+)$/;

const getWorkflowId = (blobId: string, index: number): string => `spanloom-chunk:${blobId}:${index}`;

/** Keeps texts in Temporal, outside a run's history. Each chunk is the argument of a workflow of its own. */
export class ChunkStore {
  readonly #client: Client;
  /** By workflow id, least recently used first. */
  readonly #cache = new Map<string, Promise<Uint8Array>>();

  constructor(client: Client) {
    this.#client = client;
  }

  /** Stores `texts` as one blob, and returns a reference for each. */
  async write(run: RunSpec, taskQueue: string, texts: readonly string[]): Promise<string[]> {
    const blobId = randomBytes(12).toString('base64url');
    const chunkSize = Math.min(MAX_CHUNK_BYTES, Math.ceil(run.maxPayload * CHUNK_TO_PAYLOAD_RATIO));
    const buffers = texts.map((text) => Buffer.from(text));
    const blob = Buffer.concat(buffers);
    await mapConcurrently(listIndexes(0, blob.length, chunkSize), (index) =>
      this.#client.workflow.start(CHUNK_WORKFLOW_TYPE, {
        workflowId: getWorkflowId(blobId, index),
        taskQueue,
        args: [run.runId, new Uint8Array(blob.subarray(index * chunkSize, (index + 1) * chunkSize))],
        startDelay: START_DELAY,
      }),
    );
    let offset = 0;
    return buffers.map(({ length }) => `@${blobId}:${chunkSize}:${(offset += length) - length}:${length}`);
  }

  async read(reference: string): Promise<string> {
    const [, blobId, ...numbers] = REFERENCE.exec(reference)!;
    const [chunkSize, offset, length] = numbers.map(Number) as [number, number, number];
    const parts = await mapConcurrently(listIndexes(offset, length, chunkSize), async (index) => {
      const start = offset - index * chunkSize;
      return (await this.#readChunk(getWorkflowId(blobId!, index))).subarray(Math.max(0, start), start + length);
    });
    return Buffer.concat(parts).toString();
  }

  /** Replaces the references in `message` with their texts, in place. Returns the reference of each text. */
  async expand(message: unknown): Promise<Map<string, string>> {
    const references = [...new Set(listTexts(message).filter((text) => REFERENCE.test(text)))];
    const texts = await mapConcurrently(references, (reference) => this.read(reference));
    const textsByReference = new Map(references.map((reference, index) => [reference, texts[index]!]));
    if (references.length > 0) replaceTexts(message, (text) => textsByReference.get(text));
    return new Map(references.map((reference, index) => [texts[index]!, reference]));
  }

  #readChunk(workflowId: string): Promise<Uint8Array> {
    const cache = this.#cache;
    const chunk = cache.get(workflowId) ?? this.#fetchChunk(workflowId);
    cache.delete(workflowId);
    cache.set(workflowId, chunk);
    if (cache.size > MAX_CACHED_CHUNKS) cache.delete(cache.keys().next().value!);
    return chunk.catch((error: unknown) => (cache.delete(workflowId), Promise.reject(error)));
  }

  /** It reads the first event of the history, which needs no worker. */
  async #fetchChunk(workflowId: string): Promise<Uint8Array> {
    const { namespace } = this.#client.options;
    const request = { namespace, execution: { workflowId }, maximumPageSize: 1 };
    const { history } = await this.#client.workflowService.getWorkflowExecutionHistory(request);
    const { input } = history!.events![0]!.workflowExecutionStartedEventAttributes!;
    return (await decodePayloads(this.#client, workflowId, input!.payloads!))[1] as Uint8Array;
  }
}

/** Decodes the payloads of a raw response about a workflow, with the client's data converter. */
export async function decodePayloads(client: Client, workflowId: string, encoded: Payload[]): Promise<unknown[]> {
  const { namespace, loadedDataConverter } = client.options;
  const context = { type: 'workflow', namespace, workflowId } as const;
  let payloads = encoded;
  for (const codec of loadedDataConverter.payloadCodecs.toReversed()) payloads = await codec.decode(payloads, context);
  return payloads.map((payload) => loadedDataConverter.payloadConverter.fromPayload(payload, context));
}

/** Returns the indexes of the chunks that hold a range of bytes. */
function listIndexes(offset: number, length: number, chunkSize: number): number[] {
  const firstIndex = Math.floor(offset / chunkSize);
  return Array.from(
    { length: Math.ceil((offset + length) / chunkSize) - firstIndex },
    (_, index) => firstIndex + index,
  );
}

async function mapConcurrently<T, Result>(items: readonly T[], map: (item: T) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  const entries = items.entries();
  async function mapRemaining(): Promise<void> {
    for (const [index, item] of entries) results[index] = await map(item);
  }
  await Promise.all(Array.from({ length: Math.min(items.length, MAX_CONCURRENT_REQUESTS) }, mapRemaining));
  return results;
}
