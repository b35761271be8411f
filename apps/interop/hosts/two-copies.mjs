// Agents from a second copy of every package, inside workflows of the first.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as node from '@spanloom/node';
import * as testing from '@spanloom/testing';
import * as workflows from '@spanloom/workflow';
import { runScenario } from './scenario.mjs';

cpSync('node_modules/@spanloom', 'second/node_modules/@spanloom', { recursive: true });
const requireSecondCopy = createRequire(new URL('second/', import.meta.url));
const secondWorkflows = requireSecondCopy('@spanloom/workflow');
assert.notEqual(secondWorkflows.executor, workflows.executor);

const step = secondWorkflows.executor('ask', (_, ctx) => ctx.request('ok', {}));
const inner = secondWorkflows.workflow('inner', { start: step, edges: [], output: step });
const error = await inner.run(1).catch((thrown) => thrown);
assert(workflows.isSpanloomError(error));
assert.equal(error.code, 'store_required');

const mixed = { ...workflows, memoryStore: secondWorkflows.memoryStore };
await runScenario(
  { workflows: mixed, agents: requireSecondCopy('@spanloom/agent'), testing, node },
  process.argv.slice(2),
);
