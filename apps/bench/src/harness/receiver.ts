import { startCollector } from '@spanloom/collector';
import protobuf from 'protobufjs';

// Only the fields that are counted. Decoding every attribute would make the receiver the bottleneck.
const requestType = protobuf
  .parse(
    `syntax = "proto3";
    message Request { repeated Resource resources = 1; }
    message Resource { repeated Scope scopes = 2; }
    message Scope { repeated Span spans = 2; }
    message Span { repeated Link links = 13; uint32 dropped = 14; }
    message Link {}`,
  )
  .root.lookupType('Request');

interface Request {
  readonly resources: { scopes: { spans: { links: unknown[]; dropped: number }[] }[] }[];
}

export interface ReceivedCounts {
  spans: number;
  bytes: number;
  metricExports: number;
  /** Of the span with the most links. */
  links: { kept: number; dropped: number };
}

export interface Receiver {
  readonly url: string;
  /** Returns the counts since the last call, and resets them. */
  takeCounts(): ReceivedCounts;
  close(): Promise<void>;
}

const createEmptyCounts = (): ReceivedCounts => ({
  spans: 0,
  bytes: 0,
  metricExports: 0,
  links: { kept: 0, dropped: 0 },
});

export async function startReceiver(): Promise<Receiver> {
  let counts = createEmptyCounts();
  const collector = await startCollector({
    keep: false,
    respond({ signal, body }) {
      if (signal === 'metrics') counts.metricExports++;
      if (signal !== 'traces') return;
      counts.bytes += body.length;
      const { resources } = requestType.decode(body) as unknown as Request;
      for (const { links, dropped } of resources.flatMap(({ scopes }) => scopes.flatMap(({ spans }) => spans))) {
        counts.spans++;
        if (links.length + dropped > counts.links.kept + counts.links.dropped)
          counts.links = { kept: links.length, dropped };
      }
    },
  });
  return {
    url: collector.url,
    takeCounts() {
      const taken = counts;
      counts = createEmptyCounts();
      return taken;
    },
    close: () => collector.close(),
  };
}
