import { mcpServer, mcpTools } from '@spanloom/mcp';
import { ALL_CONTENT_MODES, createText, withSqliteStore, type Case } from './case.ts';
import { createCountingModel, createInstantModel } from './instant-model.ts';
import { createAgent, createIncrementTool } from './shapes.ts';
import { createRunner } from './spanloom.ts';
import { createJob, WORKLOADS } from './workloads.ts';

const conversation: Case = {
  name: 'conversation',
  title: 'A conversation in a `session`',
  unit: 'turn',
  sizes: [50, 500],
  modes: ALL_CONTENT_MODES,
  prepare(size, { options }) {
    const model = createInstantModel((prompt) => ({ type: 'text', text: `I see ${prompt.length} messages.` }));
    const assistant = createAgent(model);
    const question = createText(200);
    async function runConversation(): Promise<unknown> {
      const session = assistant.session(options);
      for (let turn = 1; turn < size; turn++) await session.invoke(question);
      return (await session.invoke(question).finally(session.close)).output;
    }
    return createJob(size, runConversation, `I see ${2 * size} messages.`);
  },
};

const toolCalls: Case = {
  name: 'tool-calls',
  title: 'One long agent run',
  unit: 'tool call',
  sizes: [50, 500],
  modes: ALL_CONTENT_MODES,
  prepare(size, { options }) {
    const assistant = createAgent(createCountingModel(size), [createIncrementTool()], size);
    return createJob(size, createRunner(assistant, 'Count.', options), `Counted to ${size}.`);
  },
};

const prompt: Case = {
  name: 'prompt',
  title: 'A large prompt, through six turns',
  unit: 'kB',
  sizes: [100, 1000],
  modes: ALL_CONTENT_MODES,
  prepare(size, { options }) {
    const assistant = createAgent(createCountingModel(5), [createIncrementTool()], 5);
    return createJob(size, createRunner(assistant, createText(1000 * size), options), 'Counted to 5.');
  },
};

const reply: Case = {
  name: 'reply',
  title: '`stream` of a long reply',
  unit: 'chunk',
  sizes: [10_000, 100_000],
  modes: ['off', 'redacted'],
  prepare: (size, context) => WORKLOADS.chunk(context, size),
};

const mcp: Case = {
  name: 'mcp',
  title: 'MCP over HTTP, both ends in the process',
  unit: 'tool call',
  sizes: [50, 500],
  modes: ['off', 'metrics'],
  async prepare(size, { options }) {
    const server = mcpServer({ name: 'counter', tools: [createIncrementTool()], telemetry: options.telemetry });
    const { tools } = await mcpTools(await server.listen());
    return createJob(
      size,
      createRunner(createAgent(createCountingModel(size), tools, size), 'Count.', options),
      `Counted to ${size}.`,
    );
  },
};

export const AGENT_CASES: readonly Case[] = [
  conversation,
  withSqliteStore(conversation),
  toolCalls,
  withSqliteStore(toolCalls),
  prompt,
  reply,
  mcp,
];
