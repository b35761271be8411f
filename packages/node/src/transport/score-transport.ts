import type { ExportResult, ScoreCopy, Transport } from '@spanloom/otel/pipeline';
import type { Destination, ScoreRoute } from '@spanloom/sink';
import { completeEndpoint, type ResolvedEndpoint } from '../config/endpoint.ts';
import { pollWorker } from './blocking-http-client.ts';
import { toAcceptedResult, toUnencodableResult, type Codec } from './codec.ts';
import { HttpTransport } from './http-transport.ts';

/** Sends scores to a vendor's JSON API, on the first of its routes that the server has not declined. */
export class ScoreTransport implements Transport<ScoreCopy> {
  readonly concurrency = 4;
  readonly maxBytes = Infinity;
  readonly flushSync: () => void = pollWorker;
  readonly #routes: readonly { readonly route: ScoreRoute; readonly transport: HttpTransport<ScoreCopy> }[];
  #routeIndex = 0;

  constructor(destination: Destination, routes: readonly ScoreRoute[]) {
    this.#routes = routes.map((route) => {
      const { url, headers } = route;
      const endpoint = completeEndpoint(destination, { url, headers, protocol: 'http/json' }, 'traces');
      return { route, transport: new HttpTransport(endpoint, createScoreCodec(route, endpoint)) };
    });
  }

  get maxItems(): number {
    return this.#routes[this.#routeIndex]!.route.maxItems;
  }

  send(scores: ScoreCopy[], onResult: (result: ExportResult) => void, isExiting: boolean): (() => void) | undefined {
    const nextIndex = this.#routeIndex + 1;
    const { route, transport } = this.#routes[this.#routeIndex]!;
    const onRouteResult = (result: ExportResult): void => {
      const code = result.kind === 'rejected' && result.error.code;
      const isDeclined = route.unsupportedStatuses?.some((status) => code === `http_${status}`);
      if (!isDeclined || nextIndex === this.#routes.length) return onResult(result);
      this.#routeIndex = Math.max(this.#routeIndex, nextIndex);
      onResult({ kind: 'rerouted' });
    };
    return transport.send(scores, onRouteResult, isExiting);
  }

  close(): void {
    for (const { transport } of this.#routes) transport.close();
  }
}

function createScoreCodec(route: ScoreRoute, endpoint: ResolvedEndpoint): Codec<ScoreCopy> {
  return {
    encodeRequest(scores) {
      try {
        return Buffer.from(JSON.stringify(route.createBody(scores)));
      } catch (error) {
        return toUnencodableResult(error);
      }
    },
    decodeResponse(body) {
      try {
        const rejections = route.readRejections?.(JSON.parse(Buffer.from(body).toString()));
        return toAcceptedResult(rejections?.count ?? 0, rejections?.message, endpoint);
      } catch {
        // A success may have no body.
        return { kind: 'accepted' };
      }
    },
  };
}
