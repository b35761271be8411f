// `start` begins a run that hangs in its second step. `recover` finishes it after that process was killed.
import { setTimeout } from 'node:timers/promises';
import { createTelemetry, otlp } from '@spanloom/node';
import { sqliteStore } from '@spanloom/sqlite';
import { executor, from, workflow } from '@spanloom/workflow';

const [url, path, command] = process.argv.slice(2);
const telemetry = createTelemetry({ to: [otlp({ url })] });
const store = sqliteStore(path!, { lease: 1000 });

const read = executor('read', (amount: number) => amount);
const charge = executor('charge', (amount: number) => setTimeout(command === 'start' ? 600_000 : 0, amount));
const notify = executor('notify', (amount: number) => amount);
const edges = [from(read).to(charge), from(charge).to(notify)];
const pay = workflow('pay', { name: 'Payments', start: read, edges, output: notify });

if (command === 'start') await pay.run(40, { runId: 'r1', store, telemetry });
while ((await store.list({ status: 'completed' })).length === 0) {
  await pay.sweep({ store, telemetry });
  await setTimeout(100);
}
await telemetry.shutdown();
