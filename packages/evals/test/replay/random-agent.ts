import { hash } from 'node:crypto';
import { agent, tool, ToolError, type AnyAgent } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { stateKey } from '@spanloom/workflow';

const COUNT = stateKey('count', 0);
const NOTES = stateKey<{ items: string[] }>('notes', { items: [] });

const hashToInteger = (...parts: unknown[]) => parseInt(hash('sha1', JSON.stringify(parts)).slice(0, 8), 16);

/** Each reply depends on the whole prompt, which includes the state. `onCall` is awaited by every model and tool body. */
export function createRandomAgent(seed: number, onCall: () => Promise<unknown>, depth = 0): AnyAgent {
  const id = `agent${depth}_${seed % 1000}`;
  const createTool = (name: string, run: (ctx: any) => unknown, options = {}) =>
    tool(name, { ...options, run: async (_, ctx) => (await onCall(), await run(ctx)) });
  let flakyCount = 0;
  const tools = [
    createTool('count', ({ state }) => state.update(COUNT, (count: number) => count + 1)),
    createTool('note', ({ state, idempotencyKey }) =>
      state.update(NOTES, ({ items }: any) => ({ items: [...items, idempotencyKey] })),
    ),
    createTool('random', (ctx) => ctx.once('inner', () => Math.random())),
    createTool('approved', () => 'paid', { needsApproval: true }),
    createTool('asking', (ctx) => ctx.request('confirm', 1)),
    createTool('failing', () => Promise.reject(new ToolError('Out of stock'))),
    createTool('flaky', () => (flakyCount++ % 2 ? 'ok' : Promise.reject(new Error('Reset'))), {
      retry: { attempts: 3, delay: 0 },
    }),
    tool('client', {}),
    ...(depth < 2 ? [createRandomAgent(seed + 1, onCall, depth + 1).asTool({ name: 'sub' })] : []),
  ];
  const handoffs = depth === 0 ? [createRandomAgent(seed + 2, onCall, 2)] : [];
  const names = [...tools.map(({ name }) => name), ...handoffs.map((peer) => `transfer_to_${peer.id}`)];

  const model = scriptedModel(async ({ prompt }) => {
    await onCall();
    const draw = (salt: unknown, limit: number) => hashToInteger(seed, salt, prompt.length) % limit;
    if (draw('fail', 25) === 0) throw new Error('The provider is down');
    if (prompt.length > 7 || draw('end', 5) === 0) return says(`${hashToInteger(prompt)}`);
    const toolCalls = Array.from({ length: 1 + draw('count', 4) }, (_, index) => names[draw(index, names.length)]!);
    return toolCalls.map((name) => calls(name, name === 'sub' ? { task: 'Help' } : {}));
  });
  const instructions = ({ state }: any) => JSON.stringify([state.get(COUNT), state.get(NOTES)]);
  return agent(id, { model, tools, handoffs, instructions });
}
