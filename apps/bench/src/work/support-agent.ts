import { agent, tool, type Agent } from '@spanloom/agent';
import { createText } from './case.ts';
import { createInstantModel } from './instant-model.ts';

export const ANSWER: string = createText(300);
const ARTICLE = createText(1000);

/** Equal strings are stored and indexed once, so a workload that repeats its texts would cost too little. */
export const makeUnique = (text: string): string => `${text} ${crypto.randomUUID()}`;

/** A turn has two model calls, and a tool call between them. `vary` is applied to each reply and tool result. */
export function createSupportAgent(vary: (text: string) => string = (text) => text): Agent {
  return agent('support', {
    instructions: createText(1000),
    model: createInstantModel((prompt) =>
      prompt.at(-1)!.role === 'tool'
        ? { type: 'text', text: vary(ANSWER) }
        : { type: 'tool-call', toolCallId: crypto.randomUUID(), toolName: 'read', input: '{}' },
    ),
    tools: [tool('read', { run: () => vary(ARTICLE) })],
  });
}
