import { defineConfig } from 'vitest/config';

const SERVICES_TESTS = '{packages,apps}/*/test/**/*.services.test.ts';
const INSTALL_TESTS = '{packages,apps}/*/test/**/*.install.test.ts';

const sharedOptions = {
  testTimeout: 30_000,
  hookTimeout: 60_000,
  // The default of 1 s fails on a loaded machine.
  expect: { poll: { timeout: 20_000 } },
  // Tests import the built packages by name, as users do, so Node loads them untransformed.
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    // Many tests wait for a child process or a server, so all cores are used.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...sharedOptions,
          name: 'unit',
          include: ['{packages,apps}/*/test/**/*.test.ts'],
          exclude: [SERVICES_TESTS, INSTALL_TESTS],
        },
      },
      { test: { ...sharedOptions, name: 'services', include: [SERVICES_TESTS], testTimeout: 180_000 } },
      { test: { ...sharedOptions, name: 'install', include: [INSTALL_TESTS], testTimeout: 300_000 } },
    ],
  },
});
