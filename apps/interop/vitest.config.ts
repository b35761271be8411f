import { defineConfig } from 'vitest/config';

const MINUTE_MS = 60_000;

export default defineConfig({
  test: {
    include: ['checks/*.test.ts'],
    // Each file installs its program in a hook, and one of them is compiled.
    fileParallelism: false,
    hookTimeout: 60 * MINUTE_MS,
    testTimeout: 10 * MINUTE_MS,
    server: { deps: { external: [/\/dist\//] } },
  },
});
