import { join } from 'node:path';
import { createTelemetry, otlp } from '@spanloom/node';
import { sqliteStore } from '@spanloom/sqlite';
import { temporalWorker } from '@spanloom/temporal';
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';
import * as flows from './flows.ts';
import { GRAPHS, SHAPES } from './graphs.ts';

const { ADDRESS, COLLECTOR, SHARED_DIRECTORY, SESSIONS, CONTENT } = process.env;
Runtime.install({ logger: new DefaultLogger('ERROR') });
const telemetry = createTelemetry({
  content: CONTENT ? 'full' : 'hidden',
  to: [otlp({ url: COLLECTOR, signals: ['traces'] })],
});
const connection = await NativeConnection.connect({ address: ADDRESS });
const worker = await temporalWorker({
  connection,
  workflows: [...Object.values(flows), ...GRAPHS, ...Object.values(SHAPES)],
  telemetry,
  context: ({ userId }) => ({ secret: 'hunter2-never-stored', userId }),
  store: SESSIONS ? sqliteStore(join(SHARED_DIRECTORY!, 'sessions.db')) : undefined,
  shutdownGraceTime: 200,
});

process.on('message', () => void telemetry.flush().then(() => process.send!('flushed')));
process.on('disconnect', () => process.exit());
process.send!('ready');
await worker.stopped;
await Promise.all([telemetry.shutdown(), connection.close()]);
process.disconnect!();
