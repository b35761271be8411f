// Tests a worker in this process, with the application's own sink and data converter.
import { temporalClient, temporalWorker, type TemporalWorker } from '@spanloom/temporal';
import { outline, recordingSink } from '@spanloom/testing';
import { executor, forEach, from, workflow, type Codecs } from '@spanloom/workflow';
import { Client, type Payload } from '@temporalio/client';
import { afterAll, beforeAll, expect, expectTypeOf, test } from 'vitest';
import { startServer } from './support/cluster.ts';

class Money {
  readonly cents: bigint;
  constructor(cents: bigint) {
    this.cents = cents;
  }
}

const codecs: Codecs = {
  Money: {
    is: (value) => value instanceof Money,
    encode: ({ cents }: Money) => cents,
    decode: (cents: bigint) => new Money(cents),
  },
};

const invertBytes = (payloads: Payload[]) =>
  Promise.resolve(payloads.map((payload) => ({ ...payload, data: payload.data?.map((byte) => byte ^ 0xff) })));
const dataConverter = { payloadCodecs: [{ encode: invertBytes, decode: invertBytes }] };

const split = executor('split', (total: Money) => [new Money(total.cents / 2n), new Money(total.cents / 2n)]);
const pay = forEach(
  executor('pay', async (share: Money, ctx) => {
    ctx.state.update('payers', (payers: string[] = []) => [...payers, 'Robin Example']);
    return await ctx.once('pay', () => share);
  }),
);
const total = executor('total', (shares: Money[], ctx) => ({ shares, payers: ctx.state.get<string[]>('payers') }));
const payments = workflow('payments', {
  start: split,
  edges: [from(split).to(pay), from(pay).to(total)],
  output: total,
});

const repeat = executor('repeat', (text: string) => text.repeat(500_000));
const repeats = workflow('repeats', { start: repeat, output: repeat });

const needsContext = executor('needs-context', () => 'ran');
const guarded = workflow('guarded', { start: needsContext, output: needsContext });

const sink = recordingSink();
let isVaultDown = true;
let server: Awaited<ReturnType<typeof startServer>>;
let worker: TemporalWorker;
let temporal: ReturnType<typeof temporalClient>;

beforeAll(async () => {
  server = await startServer();
  const shared = { taskQueue: 'payments', codecs };
  worker = await temporalWorker({
    ...shared,
    workflows: [payments, repeats, guarded],
    connection: server.nativeConnection,
    dataConverter,
    telemetry: sink,
    context(run) {
      if (run.workflow === 'guarded' && isVaultDown) throw new Error('The vault is down');
      return {};
    },
  });
  temporal = temporalClient({ ...shared, client: new Client({ connection: server.connection, dataConverter }) });
});
afterAll(async () => {
  await worker.shutdown();
  await server.teardown();
});

test('class instances are serialized by their codecs, and a payload codec covers all the data', async () => {
  const { runId, output } = await temporal.run(payments, new Money(100n));
  expectTypeOf(output).toEqualTypeOf<{ shares: Money[]; payers: string[] | undefined } | undefined>();
  expect(output).toStrictEqual({
    shares: [new Money(50n), new Money(50n)],
    payers: ['Robin Example', 'Robin Example'],
  });

  const { events } = await server.client.workflow.getHandle(runId).fetchHistory();
  const bytes = [...JSON.stringify(events).matchAll(/"data":"([^"]*)"/g)].map(([, data]) =>
    Buffer.from(data!, 'base64'),
  );
  expect(Buffer.concat(bytes).includes('Robin')).toBe(false);
  expect(Buffer.from(Buffer.concat(bytes).map((byte) => byte ^ 0xff)).includes('Robin')).toBe(true);
});

test('a payload codec also covers the chunks of a large value', async () => {
  expect((await temporal.run(repeats, 'Robin')).output === 'Robin'.repeat(500_000)).toBe(true);
  const listChunks = () => Array.fromAsync(server.client.workflow.list({ query: "WorkflowType = 'spanloomChunk'" }));
  await expect.poll(listChunks).not.toEqual([]);
  for (const { workflowId } of await listChunks()) {
    const [started] = (await server.client.workflow.getHandle(workflowId).fetchHistory()).events!;
    const bytes = Buffer.from(started!.workflowExecutionStartedEventAttributes!.input!.payloads![1]!.data!);
    expect(bytes.includes('Robin')).toBe(false);
  }
});

test('a sink that cannot transfer a span between processes receives the same tree, and each span once', async () => {
  const local = recordingSink();
  await payments.run(new Money(100n), { telemetry: local });
  const { traceId } = await temporal.run(payments, new Money(100n));
  expect(outline(sink.spans.filter((span) => span.traceId === traceId))).toBe(outline(local.spans.slice(1)));
  expect(sink.faults()).toEqual([]);
});

test('a context function that keeps throwing fails the run with its message, and the run can be resumed', async () => {
  await expect(temporal.run(guarded, 0, { runId: 'guarded', lease: 1000 })).rejects.toMatchObject({
    code: 'activity_failed',
    executor: 'needs-context',
    message: expect.stringContaining('The vault is down'),
  });
  isVaultDown = false;
  expect((await temporal.resume(guarded, 'guarded')).output).toBe('ran');
});

test('invalid worker options are rejected before the worker connects', async () => {
  const connection = server.nativeConnection;
  const duplicate = workflow('guarded', { start: split, output: split });
  await expect(temporalWorker({ connection, workflows: [] })).rejects.toMatchObject({ code: 'invalid_option' });
  await expect(temporalWorker({ connection, workflows: [split as never] })).rejects.toThrow('a workflow or an agent');
  await expect(temporalWorker({ connection, workflows: [guarded, duplicate] })).rejects.toMatchObject({
    code: 'duplicate_executor',
  });
  await expect(temporalWorker({ connection, workflows: [guarded], context: {} as never })).rejects.toThrow(
    'a function',
  );
});
