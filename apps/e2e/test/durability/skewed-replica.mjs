// A replica whose `Date` is wrong by `skewMs`. A run that it starts never ends, and one that it recovers ends at once.
import { on } from 'node:events';
import { executor, workflow } from '@spanloom/workflow';
import { openStore } from './open-store.mjs';

const { address, skewMs, lease } = JSON.parse(process.argv[2]);
const SystemDate = Date;
globalThis.Date = class extends SystemDate {
  constructor(time = Date.now()) {
    super(time);
  }

  static now() {
    return SystemDate.now() + skewMs;
  }
};

const store = openStore(address, { lease });
const step = executor('step', (_, ctx) => ctx.context.work());
const flow = workflow('flow', { start: step, output: step });
const commands = {
  start: () =>
    new Promise((resolve) => {
      void flow.run(1, { store, runId: 'one', context: { work: () => new Promise(() => resolve('started')) } });
    }),
  sweep: () => flow.sweep({ store, context: { work: () => 'recovered' } }),
  resume: () => flow.resume('one', {}, { store, context: { work: () => 'recovered' } }),
  getStatus: async () => (await store.inspect('one')).status,
};

process.send('ready');
for await (const [[name]] of on(process, 'message')) process.send(await commands[name]().catch(({ code }) => code));
