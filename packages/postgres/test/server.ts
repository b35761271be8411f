import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import pg from 'pg';
import { onTestFinished } from 'vitest';

export const url = process.env.SPANLOOM_TEST_POSTGRES_URL!;
if (!url) throw new Error('These tests need a server. Run them with scripts/run test:services.');

export const createUniqueName = () => `test_${crypto.randomUUID().replaceAll('-', '')}`;

export const buildUrl = (parts: Partial<URL>) => Object.assign(new URL(url), parts).href;

export function createPool(config?: pg.PoolConfig) {
  const pool = new pg.Pool({ connectionString: url, ...config });
  onTestFinished(() => pool.end());
  return pool;
}

/** Starts a TCP proxy between a store and the server, for fault injection. */
export async function startProxy() {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  const proxy = {
    url: '',
    isDown: false,
    /** Discards the server's next response and closes that connection. */
    dropsNextResponse: false,
    /** Discards the server's responses and keeps the connections open. */
    dropsAllResponses: false,
    /** Delays each response. */
    latencyMs: 0,
    destroySockets: () => sockets.forEach((socket) => socket.destroy()),
  };
  const server = createServer({ noDelay: true }, (client) => {
    if (proxy.isDown) return void client.destroy();
    const upstream = connect({ port: Number(target.port), host: target.hostname, noDelay: true });
    const destroyPair = () => [client, upstream].forEach((socket) => socket.destroy());
    for (const socket of [client, upstream]) sockets.add(socket.on('error', destroyPair).on('close', destroyPair));
    client.pipe(upstream);
    upstream.on('data', (bytes) => {
      if (proxy.dropsNextResponse) destroyPair();
      else if (proxy.latencyMs > 0) setTimeout(() => client.write(bytes), proxy.latencyMs);
      else if (!proxy.dropsAllResponses) client.write(bytes);
      proxy.dropsNextResponse = false;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.destroySockets();
    server.close();
  });
  proxy.url = buildUrl({ port: String((server.address() as AddressInfo).port) });
  return proxy;
}
