// Continues the runs that released versions stored, and expects what those versions did with them. See README.md.
import { recordingSink } from '@spanloom/testing';
import { beforeEach, describe, expect, test } from 'vitest';
import { createTestStore, getBackend } from '../../../../packages/workflow/test/support/stores.ts';
import { FORMATS, importEntries, readSample } from './samples.mjs';
import { takeEffects } from './scenarios/effects.mjs';
import { getRunId, SCENARIOS } from './scenarios/scenarios.mjs';
import { continueRun, inspectRun, runEarlierTurns, startRun } from './scenarios/stored-runs.mjs';
import { codecs } from './scenarios/workflows.mjs';

/** Version 0.1 reported a call of an orphaned turn as interrupted although it had finished. */
const withFinishedCall = (expected: unknown) =>
  JSON.parse(JSON.stringify(expected).replace(/(#billing-3-0=)The call was interrupted[^.]*\./, '$1found'));

describe.for(FORMATS.flatMap((format) => Object.keys(SCENARIOS).map((name) => [name, format])))(
  '%s in %s',
  ([name, format]) => {
    const scenario = SCENARIOS[name!];
    const samples = readSample(`${format}/${name}.json`);

    beforeEach(() => void takeEffects());

    test.for(scenario.statuses)(
      'a run that is %s continues with the same results, effects, idempotency keys and request ids',
      async (status) => {
        const { entries, traceId, info, expected } = samples[status];
        const [runId, store, telemetry] = [getRunId(name, status), createTestStore({ codecs }), recordingSink()];
        await importEntries(getBackend(store), entries);

        expect(await inspectRun(store, runId)).toEqual(info);
        expect(await continueRun(scenario, runId, { store, telemetry })).toEqual(withFinishedCall(expected));
        const runSpans = telemetry.spans.filter(({ attributes }) => attributes['spanloom.run.id'] === runId);
        expect(new Set(runSpans.map((span) => span.traceId))).toEqual(new Set(expected.run ? [traceId] : []));
      },
    );

    // The deadline of that scenario has passed, so a new run would not pause at it.
    if (!samples.paused || name === 'deadline') return;

    test('a new run gets the idempotency keys and request ids of the sample', async () => {
      const { info, effectsBefore, expected } = samples.paused;
      const [runId, options] = [getRunId(name, 'paused'), { store: createTestStore({ codecs }) }];
      await runEarlierTurns(scenario, runId, options);
      await startRun(scenario, runId, 'paused', options);

      expect(takeEffects()).toEqual(effectsBefore);
      expect(await inspectRun(options.store, runId)).toEqual(info);
      expect(await continueRun(scenario, runId, options)).toEqual(expected);
    });
  },
);
