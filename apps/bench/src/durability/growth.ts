import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, stateKey, workflow, type Store } from '@spanloom/workflow';
import { withWriteMeter } from './stores.ts';

const MESSAGE = 'Please note this down for later. '.repeat(3);
const NOTES = stateKey<readonly { readonly number: number }[]>('notes', []);

const chat = agent('chat', { model: scriptedModel(() => says('Noted.')) });

async function runConversation(chatAgent: typeof chat, store: Store, turns: number): Promise<void> {
  const sessionId = crypto.randomUUID();
  for (let turn = 0; turn < turns; turn++) await chatAgent.run(MESSAGE, { store, sessionId });
}

/** Workloads whose state grows with their length. */
export const GROWTH_CASES: Readonly<Record<string, (store: Store, length: number) => Promise<unknown>>> = {
  'a stored conversation': (store, turns) => runConversation(chat, store, turns),

  'a conversation that is handed off each turn': (store, turns) => {
    const model = scriptedModel(() => calls('transfer_to_chat'));
    return runConversation(agent('front', { model, handoffs: [chat] }), store, turns);
  },

  "an agent's tool loop": (store, turns) => {
    const look = tool('look', { description: 'Look again', run: () => MESSAGE });
    const model = scriptedModel(({ prompt }) => (prompt.length < turns * 2 ? calls('look') : says('Found.')));
    return agent('finder', { model, tools: [look], maxTurns: turns + 1 }).run(MESSAGE, { store });
  },

  'a loop that adds to a list, beside a large paused message': (store, steps) => {
    const start = executor('start', (_: readonly number[]) => _);
    const wait = executor('wait', (_: readonly number[], ctx) => ctx.request<boolean>('ok'));
    const add = executor('add', (number: number, ctx) => {
      ctx.state.update(NOTES, (notes) => [...notes, { number }]);
      return number + 1;
    });
    const end = executor('end', (_: { wait: boolean }) => 'done');
    const edges = [
      from(start).to(wait),
      from(start)
        .map(() => 0)
        .to(add),
      from(add)
        .when((number) => number < steps)
        .to(add),
      join({ wait }).to(end),
    ];
    const flow = workflow('loop', { start, edges, output: end, maxSteps: steps + 10 });
    return flow.run([...Array(steps).keys()], { store });
  },

  'a forEach whose items add to a list': (store, items) => {
    const each = forEach(
      executor('add', (number: number, ctx) => ctx.state.update(NOTES, (all) => [...all, { number }])),
    );
    return workflow('each', { start: each, output: each }).run([...Array(items).keys()], { store });
  },
};

/** Returns the characters written per turn, step or item, which is independent of `length` if growth is linear. */
export async function measureWrittenPerUnit(
  work: (typeof GROWTH_CASES)[string],
  store: Store,
  length: number,
): Promise<number> {
  let written = 0;
  await work(
    withWriteMeter(store, (size) => (written += size)),
    length,
  );
  return written / length;
}
