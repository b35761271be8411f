// The benchmark's checks, at a small size.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { memoryStore } from '@spanloom/workflow';
import { afterAll, describe, expect, test } from 'vitest';
import { ANSWER_CASES, measureAnswering } from '../src/durability/answers.ts';
import { GROWTH_CASES, measureWrittenPerUnit } from '../src/durability/growth.ts';
import { killAtRandom, killForEach } from '../src/durability/kills.ts';

const directory = mkdtempSync(join(tmpdir(), 'spanloom-bench-'));
afterAll(() => rmSync(directory, { recursive: true }));

const createFilePath = () => join(directory, crypto.randomUUID());
const url = process.env.SPANLOOM_TEST_POSTGRES_URL;
const createAddress = () =>
  url ? { url, schema: crypto.randomUUID() } : ({ path: createFilePath(), synchronous: 'normal' } as const);

describe(`SIGKILL on ${url ? 'PostgreSQL' : 'SQLite'}`, { timeout: 120_000 }, () => {
  test('at random times loses no run, and repeats no saved effect', async () => {
    expect((await killAtRandom(createAddress(), createFilePath(), 6)).recoveries).toBeGreaterThan(0);
  });

  test('in a forEach repeats only the items that were in flight, and the data written is linear', async () => {
    const small = await killForEach(createAddress(), createFilePath(), 200);
    const large = await killForEach(createAddress(), createFilePath(), 2000);
    expect(large.ranTwice).toBeLessThanOrEqual(8);
    expect(large.charactersPerItem).toBeLessThan(small.charactersPerItem * 1.5);
  });
});

test.for(Object.entries(GROWTH_CASES))('%s writes data linear in its length', async ([, work]) => {
  const short = await measureWrittenPerUnit(work, memoryStore(), 30);
  expect(await measureWrittenPerUnit(work, memoryStore(), 150)).toBeLessThan(short * 1.2);
});

test.for(Object.entries(ANSWER_CASES))(
  'answering the requests of %s writes data linear in their number',
  async ([, create]) => {
    const few = await measureAnswering(create, memoryStore(), 50);
    expect(await measureAnswering(create, memoryStore(), 150)).toBeLessThan(few * 3 * 1.2);
  },
);
