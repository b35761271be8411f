// Continues the Temporal runs of released versions on the current worker and client. See ../README.md.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startServer } from '../../../../../packages/temporal/test/support/cluster.ts';
import { FORMATS, readSample } from '../samples.mjs';
import { takeEffects } from '../scenarios/effects.mjs';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { continueSample, startDeployment, TEMPORAL_SAMPLES } from './runs.mjs';

// The samples of two formats have the same run ids, so each format gets its own server.
describe.for(FORMATS)('%s', (format) => {
  let server: Awaited<ReturnType<typeof startServer>>;
  let deployment: Awaited<ReturnType<typeof startDeployment>>;

  beforeAll(async () => {
    server = await startServer();
    deployment = await startDeployment(server);
  });
  beforeEach(() => void takeEffects());
  afterAll(async () => {
    await deployment.close();
    await server.teardown();
  });

  describe.for(Object.keys(TEMPORAL_SAMPLES))('%s', (name) => {
    test.for<any>(readSample(`${format}/temporal/${name}.json`))(
      'a run that is $status continues with the same results, effects, idempotency keys and request ids',
      async (sample) => {
        expect(await continueSample(deployment, SCENARIOS[name], sample)).toEqual(sample.expected);
      },
    );
  });
});
