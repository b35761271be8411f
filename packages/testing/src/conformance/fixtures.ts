import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { executor, workflow } from '@spanloom/workflow';
import type { Codecs, Context, Row, RowQuery, Store, Workflow } from '@spanloom/workflow';

export type Checks = Readonly<Record<string, (store: Store) => Promise<void>>>;

export class Money {
  readonly cents: bigint;

  constructor(cents: bigint) {
    this.cents = cents;
  }
}

export const CODECS: Codecs = {
  Money: {
    is: (value) => value instanceof Money,
    encode: (money: Money) => money.cents,
    decode: (cents: bigint) => new Money(cents),
  },
};

/** Returns deterministic pseudo-random text, which a database cannot compress to fit it in an index. */
export function createRandomText(length: number): string {
  return createHash('shake256', { outputLength: length }).update('noise').digest('base64').slice(0, length);
}

/** Ids that a database could reject, alter or treat as equal. */
export const EDGE_CASE_IDS: readonly string[] = [
  ['a', 'A', 'a ', 'a\0', 'a\0b', 'a\\u0000', '%', '_', `'"; --`, '1', '1.0', 'null'],
  [
    '\ud83d',
    '\ud83e',
    '\ufffd',
    '\u{1f600}',
    '\u00e9',
    'e\u0301',
    `${createRandomText(10_000)}x`,
    `${createRandomText(10_000)}y`,
  ],
].flat();

export function createRow(fields: Partial<Row> = {}): Row {
  return {
    kind: 'run',
    id: 'one',
    owner: 'orders',
    sessionId: undefined,
    status: 'paused',
    revision: crypto.randomUUID(),
    createdAt: 1_800_000_000_000,
    updatedAt: 1_800_000_000_001,
    wakeAt: undefined,
    summary: 'summary',
    ...fields,
  };
}

type Records = Readonly<Record<string, string | undefined>>;

export function writeRow(store: Store, row: Row, base?: Row, records: Records = {}, clear = false): Promise<boolean> {
  return store['~backend'].write({ row, expected: base?.revision, clear, records: new Map(Object.entries(records)) });
}

export async function insertRow(store: Store, fields: Partial<Row> = {}, records: Records = {}): Promise<Row> {
  const created = createRow(fields);
  assert.equal(await writeRow(store, created, undefined, records), true, 'the insert of a new row was rejected');
  return created;
}

export async function assertStored(store: Store, expected: Row, records: Records): Promise<void> {
  const stored = await store['~backend'].read(expected.kind, expected.id);
  assert.ok(stored, 'the row is missing');
  assert.deepEqual({ ...stored.row }, expected);
  assert.deepEqual(Object.fromEntries(stored.records), records);
}

export async function findIds(store: Store, query: RowQuery): Promise<string[]> {
  return (await store['~backend'].find(query, { limit: 1000 })).map(({ id }) => id).sort();
}

export function createSingleStepWorkflow<Input, Output>(
  id: string,
  handler: (input: Input, ctx: Context) => Output,
): Workflow<Input, unknown> {
  const step = executor('step', (input: unknown, ctx): unknown => handler(input as Input, ctx));
  return workflow(id, { start: step, output: step });
}
