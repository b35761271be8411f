import { outline, recordingSink } from '@spanloom/testing';
import { executor, workflow, type AnyExecutor, type EdgeGroup, type Executor } from '@spanloom/workflow';
import { expect } from 'vitest';
import { createIdentityExecutor } from './helpers.ts';

export const [a, b, c] = [createIdentityExecutor('a'), createIdentityExecutor('b'), createIdentityExecutor('c')];
export const sum = executor('sum', (parts: { b?: number; c?: number }) => (parts.b ?? 0) + (parts.c ?? 0));

/** Runs a workflow once, and returns its spans, its edge group attributes and its outline without the build span. */
export async function traceRun(start: Executor<number, unknown>, edges: EdgeGroup[], output: AnyExecutor) {
  const telemetry = recordingSink();
  await workflow('w', { start, edges, output })
    .run(1, { telemetry })
    .catch(() => {});
  expect(telemetry.faults()).toEqual([]);
  const groups = telemetry.named('edge_group.process').map(({ attributes }) => attributes);
  return { telemetry, groups, tree: outline(telemetry.spans.slice(1)) };
}
