// One replica of the support desk. It executes the commands that its parent sends over IPC until it is killed.
import { on } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createTelemetry, otlp } from '@spanloom/node';
import { createSupportDesk, CUSTOMER } from '../../../../packages/agent/test/support/support-desk.mjs';
import { openStore } from './open-store.mjs';

const { address, collector, effectsPath, instructions, crashesInRefund, lease } = JSON.parse(process.argv[2]);
const telemetry = createTelemetry({ to: [otlp({ url: collector })] });
const store = openStore(address, { lease });

const { support } = createSupportDesk(
  async (effect, idempotencyKey) => {
    appendFileSync(effectsPath, `${effect} ${idempotencyKey}\n`);
    if (effect === 'refund' && crashesInRefund) process.kill(process.pid, 'SIGKILL');
  },
  { instructions },
);

const options = { store, telemetry, context: { token: 'TOKEN-55190' } };
const commands = {
  ask: () => support.run(`I am ${CUSTOMER.email}. Refund ${CUSTOMER.order}.`, { ...options, sessionId: 'ticket-1' }),
  approve: ({ runId, id }) =>
    telemetry.tracer.startActiveSpan('POST /approve', (span) =>
      support.resume(runId, { [id]: { approved: true } }, options).finally(() => span.end()),
    ),
  sweep: () => support.sweep(options),
};

await store.list();
process.send('ready');
for await (const [[name, argument]] of on(process, 'message')) {
  const reply = await commands[name](argument).catch(({ code }) => ({ code }));
  await telemetry.flush();
  process.send(reply);
}
