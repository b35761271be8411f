import { equal, rejects } from 'node:assert/strict';
import { executor, from, workflow } from '@spanloom/workflow';
import { createText, createCaseStore, type Case, type CaseContext } from './case.ts';
import { createCountingModel, createTextModel } from './instant-model.ts';
import { createAgent, createFan, createIncrementTool, collectStreamedText } from './shapes.ts';

/** Returns a function that makes one request of each kind that a server handles, covering every outcome of a run. */
function createVisit(context: CaseContext, store: ReturnType<typeof createCaseStore>): () => Promise<void> {
  // One signal outlives every run, as a server's shutdown signal does.
  const shared = { ...context.options, signal: new AbortController().signal };
  const text = createText(300);
  const textAgent = createAgent(createTextModel(text));
  const approvalAgent = createAgent(createCountingModel(1), [createIncrementTool(true)], 1);
  const counter = createAgent(createCountingModel(2), [createIncrementTool()], 2);
  const triage = executor('triage', (question: string, ctx) => {
    ctx.log.info('Triaging');
    if (question === '') throw new Error('No question');
    return question;
  });
  const desk = workflow('desk', { start: triage, edges: [from(triage).to(counter)], output: counter });
  const fan = createFan(3);

  return async () => {
    const options = { ...shared, userId: crypto.randomUUID() };
    equal((await desk.run(text, options)).output, 'Counted to 2.');
    equal((await fan.run(0, options)).output, 6);
    await rejects(desk.run('', options), /triage/);

    const session = textAgent.session(options);
    equal(await collectStreamedText(session.stream(text)), text);
    equal((await session.invoke(text)).output, text);
    await session.close();

    const abandonedStream = textAgent.stream(text, options);
    for await (const event of abandonedStream) if (event.type === 'text-delta') break;
    await Promise.allSettled([abandonedStream.result]);

    const { runId, requests } = await approvalAgent.run(text, { ...options, store });
    const answers = { [requests![0]!.id]: { approved: true } };
    equal((await approvalAgent.resume(runId, answers, { ...options, store })).output, 'Counted to 1.');
  };
}

export const SERVICE: Case = {
  name: 'service',
  title: 'Runs, failures, sessions, abandoned streams and approvals',
  unit: 'visit',
  sizes: [10, 100],
  modes: ['redacted'],
  prepare(size, context) {
    const store = createCaseStore(context);
    const visit = createVisit(context, store);
    return {
      units: size,
      async run() {
        await Promise.all(Array.from({ length: size }, visit));
        await store.prune({ before: new Date() });
      },
    };
  },
};
