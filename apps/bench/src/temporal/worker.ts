// Arguments: the server's address, a task queue, and for traces a collector's URL.
import { join } from 'node:path';
import { createTelemetry, otlp } from '@spanloom/node';
import { temporalWorker } from '@spanloom/temporal';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { items, loop, SLOTS, waiting } from './flows.ts';

const [address, taskQueue = '', url] = process.argv.slice(2);
Runtime.install({ logger: new DefaultLogger('ERROR') });
const shared = {
  connection: await NativeConnection.connect({ address }),
  taskQueue,
  maxConcurrentActivityTaskExecutions: SLOTS,
};

if (taskQueue === 'plain') {
  const activities = { addOne: (count: number) => Promise.resolve(count + 1) };
  void (await Worker.create({ ...shared, activities, workflowsPath: join(import.meta.dirname, 'plain.ts') })).run();
} else {
  const telemetry = url ? createTelemetry({ to: [otlp({ url })] }) : undefined;
  await temporalWorker({ ...shared, workflows: [loop, items, waiting], telemetry });
}
process.on('disconnect', () => process.exit());
process.send!('ready');
