// Measures the stores, and runs the full-length kill tests. Arguments select parts and databases by name.
// PostgreSQL is measured too when it is run as: scripts/test-services --exec node apps/bench/src/durability.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '@spanloom/workflow';
import { ANSWER_CASES, measureAnswering } from './durability/answers.ts';
import { GROWTH_CASES, measureWrittenPerUnit } from './durability/growth.ts';
import { killAtRandom, killForEach } from './durability/kills.ts';
import { timeLongConversation } from './durability/long-conversation.ts';
import { timeOperations } from './durability/many-runs.ts';
import { timeStep } from './durability/step.ts';
import { openStore, type Address } from './durability/stores.ts';

const directory = mkdtempSync(join(tmpdir(), 'spanloom-bench-'));
process.on('exit', () => rmSync(directory, { recursive: true }));
const createFilePath = (): string => join(directory, crypto.randomUUID());

const url = process.env['SPANLOOM_TEST_POSTGRES_URL'];
const DATABASES: Record<string, () => Address> = {
  sqlite: () => ({ path: createFilePath(), synchronous: 'normal' }),
  ...(url && { postgres: () => ({ url, schema: crypto.randomUUID() }) }),
};

async function withStore<T>(address: Address, work: (store: Store) => Promise<T>): Promise<T> {
  const store = openStore(address);
  return await work(store).finally(() => store.close());
}

function printFigures(title: string, figures: object): void {
  console.log(`  ${title}`);
  for (const [name, value] of Object.entries(figures) as [string, number][]) {
    console.log(`    ${name.padEnd(34)}${String(Math.round(value * 10) / 10).padStart(10)}`);
  }
}

const PARTS: Record<string, (createAddress: () => Address) => Promise<void>> = {
  async step(createAddress) {
    const address = createAddress();
    const other: Address =
      'path' in address ? { path: createFilePath(), synchronous: 'full' } : { ...address, prepare: true };
    for (const variant of [address, other]) {
      const setting =
        'path' in variant ? `synchronous: '${variant.synchronous}'` : `prepare: ${variant.prepare ?? false}`;
      printFigures(`a step with its checkpoint, ${setting} (µs)`, await withStore(variant, timeStep));
    }
  },
  async growth(createAddress) {
    for (const [name, work] of Object.entries(GROWTH_CASES)) {
      const sizes = await withStore(createAddress(), async (store) => ({
        'at a length of 50': await measureWrittenPerUnit(work, store, 50),
        'at a length of 500': await measureWrittenPerUnit(work, store, 500),
      }));
      printFigures(`${name} (characters written for each turn, step or item)`, sizes);
    }
  },
  async answers(createAddress) {
    for (const [name, createWorkflow] of Object.entries(ANSWER_CASES)) {
      const measure = (count: number): Promise<number> =>
        withStore(createAddress(), (store) => measureAnswering(createWorkflow, store, count));
      const [few, many] = [await measure(100), await measure(1000)];
      const figures = { '100 requests': few, '1,000 requests': many, 'ratio (target: about 10)': many / few };
      printFigures(`the open requests of ${name}, answered one by one (characters written)`, figures);
    }
  },
  async conversation(createAddress) {
    printFigures(
      'a conversation of 2,000 turns that overflows its context (CPU µs for each turn)',
      await withStore(createAddress(), (store) => timeLongConversation(store, 2000)),
    );
  },
  async items(createAddress) {
    for (const items of [5000, 50_000])
      printFigures('a forEach, killed half way', await killForEach(createAddress(), createFilePath(), items));
  },
  async runs(createAddress) {
    printFigures(
      '100,000 stored runs (ms)',
      await withStore(createAddress(), (store) => timeOperations(store, 100_000)),
    );
  },
  async kills(createAddress) {
    printFigures('200 kills, which lost no run', await killAtRandom(createAddress(), createFilePath(), 200));
  },
};

const names = process.argv.slice(2);
const validNames = [...Object.keys(DATABASES), ...Object.keys(PARTS)];
if (names.some((name) => !validNames.includes(name))) throw new Error(`Choose from: ${validNames.join(', ')}`);

function selectEntries<T>(all: Record<string, T>): [string, T][] {
  const named = Object.entries(all).filter(([name]) => names.includes(name));
  return named.length > 0 ? named : Object.entries(all);
}

for (const [database, createAddress] of selectEntries(DATABASES)) {
  console.log(database);
  for (const [, part] of selectEntries(PARTS)) await part(createAddress);
}
