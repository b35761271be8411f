import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportToAllBackends } from './privacy-backends.ts';
import { CONTENT_PATHS, NEVER_EXPORTED_PATHS } from './privacy-paths.ts';

const SEED = 20_270_104;
const PATHS = Object.entries({ ...CONTENT_PATHS, ...NEVER_EXPORTED_PATHS });

/** Letters and digits, which no encoding changes, and which are valid as an id, a code or a tool's name. */
const markers = fc.stringMatching(/^[a-z0-9]{12}$/).map((text) => `mark${text}`);

const WRAPPERS: ((inner: any) => unknown)[] = [
  (inner) => [1, inner],
  (inner) => ({ note: inner }),
  (inner) => ({ [typeof inner === 'string' ? inner : 'key']: inner }),
  (inner) => new Map([['key', inner]]),
  (inner) => new Set([inner]),
  (inner) => new Error('outer', { cause: inner }),
  (inner) => ({ toJSON: () => ({ inner }) }),
];

const markerCases = fc.record({
  marker: markers,
  before: fc.oneof(fc.constant(''), fc.string({ unit: 'grapheme', maxLength: 8 })),
  wrappers: fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 3 }),
  streamed: fc.boolean(),
});

/** Returns a function that runs each path in turn. Each has its own marker, so that a leak identifies its path. */
function createPathRunner(paths, { marker, before = '', wrappers = [], streamed }: any, options = {}) {
  return async (telemetry) => {
    const stream = (runnable, input, runOptions) =>
      runnable.stream(input, { telemetry, ...options, ...runOptions }).result.catch((error) => error);
    const runUnstreamed = (runnable, input, runOptions) =>
      runnable.run(input, { telemetry, ...options, ...runOptions }).catch((error) => error);
    const run = streamed ? stream : runUnstreamed;
    for (const [index, [, path]] of paths.entries()) {
      const secret = `${before}${marker}x${index}x`;
      await path({ secret, value: wrappers.reduce((inner, wrap) => wrap(inner), secret), run, stream, telemetry });
    }
  };
}

const findLeaks = (paths, marker, { findBackends }) =>
  findBackends(marker).length === 0
    ? []
    : paths
        .flatMap(([name], index) => findBackends(`${marker}x${index}x`).map((backend) => `${name}: ${backend}`))
        .concat('found');

describe('a marker in every input path', () => {
  test('reaches no trace, metric or log by default', { timeout: 120_000 }, () =>
    fc.assert(
      fc.asyncProperty(markerCases, async (markerCase) => {
        const sent = await exportToAllBackends(createPathRunner(PATHS, markerCase));
        expect(sent.spans.length).toBeGreaterThan(PATHS.length * 2);
        expect(sent.logs.length).toBeGreaterThan(10);
        expect(findLeaks(PATHS, markerCase.marker, sent)).toEqual([]);
      }),
      {
        seed: SEED,
        numRuns: 8,
        endOnFailure: true,
        examples: [false, true].map((streamed) => [{ marker: 'canary', before: '', wrappers: [], streamed }]),
      },
    ),
  );

  test.each([false, true])(
    'is exported on request, so each path is really executed (streamed: %s)',
    async (streamed) => {
      const paths = Object.entries(CONTENT_PATHS);
      const { findBackends } = await exportToAllBackends(createPathRunner(paths, { marker: 'canary', streamed }), {
        content: 'full',
      });
      expect(
        paths.filter((_, index) => !findBackends(`canaryx${index}x`).includes('protobuf')).map(([name]) => name),
      ).toEqual([]);
    },
  );

  test('is not exported even on request, where it is not content', async () => {
    const paths = Object.entries(NEVER_EXPORTED_PATHS);
    const sent = await exportToAllBackends(createPathRunner(paths, { marker: 'canary' }), { content: 'full' });
    expect(findLeaks(paths, 'canary', sent)).toEqual([]);
  });

  test('is in no record of a running span, even on request', async () => {
    let records: any[] = [];
    await exportToAllBackends(
      async (telemetry, collector) => {
        // These spans never end, so every run, step and tool of every path gets a record.
        const start = (spec) => Object.assign(telemetry.start(spec), { end() {} });
        await createPathRunner(PATHS, { marker: 'canary' })({ ...telemetry, start });
        const last = start({ operation: 'workflow.run' });
        await expect.poll(() => collector.logs().some(({ spanId }) => spanId === last.ref.spanId)).toBe(true);
        await telemetry.flush();
        records = collector.logs().filter(({ eventName }) => eventName === 'spanloom.span.running');
      },
      { content: 'full' },
    );
    expect(records.length).toBeGreaterThan(PATHS.length * 2);
    expect(records.filter(({ body, attributes }) => JSON.stringify([body, attributes]).includes('canary'))).toEqual([]);
  });

  test("is hidden by a run's own policy, after a resume too", async () => {
    // These are outside a run, at least in part: a run's policy does not reach an MCP server.
    const paths = PATHS.filter(([name]) => !/traced alone|MCP/.test(name));
    const sent = await exportToAllBackends(createPathRunner(paths, { marker: 'canary' }, { content: 'hidden' }), {
      content: 'full',
    });
    expect(findLeaks(paths, 'canary', sent)).toEqual([]);
  });

  test.each([
    ['a regular expression', /canary\w+/],
    ['a function', (text) => text.replaceAll('canary', '')],
  ])('is masked by %s of the user', async (_, rule) => {
    const sent = await exportToAllBackends(createPathRunner(PATHS, { marker: 'canary' }), {
      content: 'redacted',
      redact: [rule],
    });
    expect(findLeaks(PATHS, 'canary', sent)).toEqual([]);
  });
});
