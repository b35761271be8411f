import { agent, tool } from '@spanloom/agent';
import type { Store } from '@spanloom/workflow';
import { createText } from '../work/case.ts';
import { createInstantModel } from '../work/instant-model.ts';

const CONTEXT_LENGTH = 100_000;
const RESULT_LENGTH = 20_000;
/** A window spans several compactions, so that each has the same mix of turns. */
const WINDOW_TURNS = 200;

/**
 * Runs a stored conversation whose every turn has a large tool result, against a model with a small context. Returns
 * the mean CPU time in µs of the turns around the 200th, and of the last ones.
 */
export async function timeLongConversation(store: Store, turnCount: number): Promise<Record<string, number>> {
  const page = createText(RESULT_LENGTH);
  const model = createInstantModel((prompt) => {
    if (JSON.stringify(prompt).length > CONTEXT_LENGTH)
      throw Object.assign(new Error('prompt is too long'), { statusCode: 400 });
    const last = prompt.at(-1)!;
    if (last.role !== 'tool')
      return { type: 'tool-call', toolCallId: crypto.randomUUID(), toolName: 'read', input: '{}' };
    return { type: 'text', text: JSON.stringify(last).length > RESULT_LENGTH ? 'Read.' : 'The result is missing.' };
  });
  const reader = agent('reader', { model, tools: [tool('read', { run: () => page })] });

  async function runConversation(length: number): Promise<number[]> {
    const sessionId = crypto.randomUUID();
    const cpuTimes: number[] = [];
    for (let turn = 0; turn < length; turn++) {
      const start = process.cpuUsage();
      const { output } = await reader.run('Read the next page.', { store, sessionId });
      const { user, system } = process.cpuUsage(start);
      if (output !== 'Read.') throw new Error(`Turn ${turn} was answered with: ${output}`);
      cpuTimes.push(user + system);
    }
    return cpuTimes;
  }

  // Without a warm-up, the early turns would include the JIT's work and flatter the ratio.
  await runConversation(3 * WINDOW_TURNS);
  const cpuTimes = await runConversation(turnCount);
  const getMean = (start: number): number =>
    cpuTimes.slice(start, start + WINDOW_TURNS).reduce((total, time) => total + time) / WINDOW_TURNS;
  const [early, late] = [getMean(200 - WINDOW_TURNS / 2), getMean(turnCount - WINDOW_TURNS)];
  return {
    'turns 100 to 300': early,
    [`the last ${WINDOW_TURNS} turns`]: late,
    'ratio (target: at most 2)': late / early,
  };
}
