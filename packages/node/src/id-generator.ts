import type { IdGenerator } from '@opentelemetry/sdk-trace-node';

const POOL_BYTES = 8192;

/** Takes ids from a pool of cryptographic random bytes. The SDK's use `Math.random`, which applications seed or mock. */
export function createIdGenerator(): IdGenerator {
  const pool = Buffer.alloc(POOL_BYTES);
  let offset = POOL_BYTES;
  const generateId = (bytes: number): string => {
    if (offset + bytes > POOL_BYTES) offset = 0;
    if (offset === 0) crypto.getRandomValues(pool);
    return pool.toString('hex', offset, (offset += bytes));
  };
  return { generateTraceId: () => generateId(16), generateSpanId: () => generateId(8) };
}
