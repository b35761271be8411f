import type { AgentOptions } from 'node:https';
import type { ExportResult, Transport } from '@spanloom/otel/pipeline';
import { isLoopback } from '@spanloom/sink/util';
import type { ResolvedEndpoint } from '../config/endpoint.ts';
import { USER_AGENT } from '../version.ts';
import { pollWorker, postFromWorker } from './blocking-http-client.ts';
import type { Codec } from './codec.ts';
import { HttpClient, type HttpOutcome, type HttpRequest } from './http-client.ts';
import { classifyNetworkError, classifyResponse } from './http-result.ts';

/** Sizes are estimated for protobuf, and JSON is about this many times as large. */
const JSON_SIZE_FACTOR = 4;

/**
 * POST requests over HTTP. The official OTLP exporters' transport is unsuitable: it does not expose 429, Retry-After or partial
 * success, cannot be aborted, and adds the environment's headers to every destination's requests.
 */
export class HttpTransport<Item> implements Transport<Item> {
  readonly concurrency = 4;
  readonly maxItems = 2048;
  readonly maxBytes: number;
  readonly flushSync: () => void = pollWorker;
  readonly #endpoint: ResolvedEndpoint;
  readonly #codec: Codec<Item>;
  readonly #requestTemplate: Omit<HttpRequest, 'body'>;
  readonly #client = new HttpClient();

  constructor(endpoint: ResolvedEndpoint, codec: Codec<Item>) {
    const { url, timeout, gzip = false } = endpoint;
    const isJson = endpoint.protocol === 'http/json';
    const headers: Record<string, string> = { 'user-agent': USER_AGENT, ...endpoint.headers };
    headers['content-type'] = isJson ? 'application/json' : 'application/x-protobuf';
    if (gzip) headers['content-encoding'] = 'gzip';
    this.maxBytes = (endpoint.maxRequestBytes ?? Infinity) / (isJson ? JSON_SIZE_FACTOR : 1);
    this.#endpoint = endpoint;
    this.#codec = codec;
    this.#requestTemplate = { url, headers, gzip, timeout, agentOptions: getAgentOptions(endpoint) };
  }

  send(items: Item[], onResult: (result: ExportResult) => void, isExiting: boolean): (() => void) | undefined {
    const body = this.#codec.encodeRequest(items);
    if ('kind' in body) {
      onResult(body);
      return undefined;
    }
    const request = { ...this.#requestTemplate, body };
    const onOutcome = (outcome: HttpOutcome): void => onResult(this.#classifyOutcome(outcome));
    return isExiting ? postFromWorker(request, onOutcome) : this.#client.post(request, onOutcome);
  }

  close(): void {
    this.#client.close();
  }

  #classifyOutcome(outcome: HttpOutcome): ExportResult {
    if ('errorCode' in outcome) return classifyNetworkError(outcome.errorCode, this.#endpoint);
    return classifyResponse(outcome, this.#endpoint) ?? this.#codec.decodeResponse(outcome.body);
  }
}

function getAgentOptions({ url, tls }: ResolvedEndpoint): AgentOptions {
  if (isLoopback(new URL(url).hostname)) return { ...tls };
  const proxyVariables = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  return { ...tls, proxyEnv: Object.fromEntries(proxyVariables) };
}
