// The examples for other frameworks run with the benchmark's locked versions, which are not in the workspace.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ENVIRONMENT } from '../../bench/src/harness/environment.ts';
import { ensurePeersInstalled } from '../../bench/src/harness/peers.ts';
import { compileExamples, extractExamples } from './support/docs-examples.ts';
import { repositoryRoot } from './support/workspace.ts';

const PAGE = 'docs/migrating.md';
const INSTALL_TIMEOUT_MS = 300_000;
const examples = extractExamples(PAGE, readFileSync(join(repositoryRoot, PAGE), 'utf8')).filter(
  ({ needsPeers }) => needsPeers,
);

let compiled;
beforeAll(() => {
  compiled = compileExamples(examples, join(ensurePeersInstalled(), 'node_modules'));
}, INSTALL_TIMEOUT_MS);
afterAll(() => compiled.remove());

test('the examples for other frameworks type-check', () => {
  expect({ ok: compiled.ok, errors: compiled.errors }).toEqual({ ok: true, errors: '' });
});

test.each(examples)('the example at line $line prints the documented output', async (example) => {
  expect(await compiled.execute(example, ENVIRONMENT)).toBe(example.output);
});
