// A dev server with a worker in the test's own process, so that handlers and tests can share variables.
import { temporalClient, temporalWorker, type AnyRunnable, type TemporalWorkerOptions } from '@spanloom/temporal';
import { executor, from, join, workflow, type Context, type HandlerOptions, type RunError } from '@spanloom/workflow';
import type { Client } from '@temporalio/client';
import { afterAll, beforeAll, expect } from 'vitest';
import { startServer } from './cluster.ts';

/** A handler runs inside the activity that routes if it is alone in its step, and otherwise as a job. */
export const PLACEMENTS = ['alone in its step', 'in a wide step'] as const;

export const getRejection = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error: RunError) => error,
  );

/** Starts the worker before the file's tests. Register its workflows while the tests are collected. */
export function useLocalWorker(options: Partial<TemporalWorkerOptions> = {}) {
  const workflows: AnyRunnable[] = [];
  const resources = new AsyncDisposableStack();
  const deployment = {
    client: undefined as unknown as Client,
    temporal: undefined as unknown as ReturnType<typeof temporalClient>,

    register: <T extends AnyRunnable>(runnable: T) => (workflows.push(runnable), runnable),

    /** Registers a workflow whose output is that of `step`. */
    registerStep(placement: (typeof PLACEMENTS)[number], step: any) {
      const start = executor('start', (input: unknown) => input);
      const sibling = executor('sibling', (_: unknown) => 0);
      const end = executor('end', (joined: { step: unknown; sibling: number }) => joined.step);
      const graph =
        placement === 'in a wide step'
          ? { start, edges: [from(start).to(step, sibling), join({ step, sibling }).to(end as any)], output: end }
          : { start: step, output: step };
      return deployment.register(workflow(`flow-${workflows.length}`, graph) as ReturnType<typeof workflow<any, any>>);
    },

    registerHandler: (
      placement: (typeof PLACEMENTS)[number],
      handler: (ctx: Context, input: any) => unknown,
      handlerOptions?: HandlerOptions,
    ) =>
      deployment.registerStep(
        placement,
        executor('step', (input: unknown, ctx) => handler(ctx, input), handlerOptions),
      ),
  };

  beforeAll(async () => {
    const server = resources.adopt(await startServer(), (started) => started.teardown());
    resources.use(await temporalWorker({ connection: server.nativeConnection, workflows, ...options }));
    deployment.client = server.client;
    deployment.temporal = temporalClient({ client: server.client });
  });
  afterAll(() => resources.disposeAsync());
  return deployment;
}
