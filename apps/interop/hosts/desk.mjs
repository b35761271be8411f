// A workflow with a join, a pause and an agent, for the hosts to run.
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, join, memoryStore, workflow } from '@spanloom/workflow';

export function createDesk(findOrder) {
  const read = executor('read', (text) => text);
  const model = scriptedModel(({ prompt }) => (prompt.at(-1).role === 'tool' ? says('Shipped.') : calls('find_order')));
  const support = agent('support', { model, tools: [tool('find_order', { run: findOrder })] });
  const approve = executor('approve', (_, ctx) => ctx.request('send', {}));
  const reply = executor('reply', (parts) => `${parts.support} ${parts.approve}`);
  return workflow('desk', {
    start: read,
    edges: [from(read).to(support, approve), join({ support, approve }).to(reply)],
    output: reply,
  });
}

export async function pauseAndResume(flow, telemetry) {
  const options = { telemetry, store: memoryStore() };
  const { runId, requests } = await flow.run('Where is order A7?', options);
  return (await flow.resume(runId, { [requests[0].id]: 'Approved.' }, options)).output;
}
