import { LangChainInstrumentation } from '@arizeai/openinference-instrumentation-langchain';
import * as callbacks from '@langchain/core/callbacks/manager';
import { awaitAllCallbacks } from '@langchain/core/callbacks/promises';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { tool } from '@langchain/core/tools';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { z } from 'zod';

const State = Annotation.Root({ value: Annotation() });
const addOne = async ({ value }) => ({ value: value + 1 });
const increment = tool(async ({ value }) => value + 1, {
  name: 'increment',
  description: 'Adds one',
  schema: z.object({ value: z.number() }),
});

/** The instant model, on LangChain's own interface. */
class InstantModel extends BaseChatModel {
  constructor(script) {
    super({});
    this.script = script;
  }

  _llmType() {
    return 'instant';
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    const last = messages.at(-1);
    const value = last.type === 'tool' ? Number(last.content) : 0;
    const call = { type: 'tool_call', id: `call_${value}`, name: 'increment', args: { value } };
    const message = new AIMessage(
      value < this.script.calls ? { content: '', tool_calls: [call] } : `Counted to ${value}.`,
    );
    return { generations: [{ text: message.content, message }] };
  }

  async *_streamResponseChunks(_messages, _options, run) {
    for (const text of this.script.words) {
      const chunk = new ChatGenerationChunk({ text, message: new AIMessageChunk(text) });
      yield chunk;
      await run?.handleLLMNewToken(text, undefined, undefined, undefined, undefined, { chunk });
    }
  }
}

function createRunner(graph, config) {
  return async () => (await graph.invoke({ value: 0 }, config())).value;
}

function createCheckpointer(file) {
  const saver = SqliteSaver.fromConnString(file);
  saver.db.pragma('journal_mode = WAL');
  saver.db.pragma('synchronous = NORMAL');
  return saver;
}

export function open(isTraced) {
  if (isTraced) new LangChainInstrumentation().manuallyInstrument(callbacks);
  return {
    chain(length, file) {
      const names = Array.from({ length }, (_, index) => `step${index}`);
      const graph = new StateGraph(State).addSequence(names.map((name) => [name, addOne])).addEdge(START, names[0]);
      const recursionLimit = length + 1;
      if (!file) return createRunner(graph.compile(), () => ({ recursionLimit }));
      const durable = graph.compile({ checkpointer: createCheckpointer(file) });
      return createRunner(durable, () => ({ recursionLimit, configurable: { thread_id: crypto.randomUUID() } }));
    },
    loop(count) {
      const graph = new StateGraph(State).addNode('step', addOne).addEdge(START, 'step');
      graph.addConditionalEdges('step', ({ value }) => (value < count ? 'step' : END));
      return createRunner(graph.compile(), () => ({ recursionLimit: count + 1 }));
    },
    fan(width) {
      const sum = Annotation({ reducer: (a, b) => a + b, default: () => 0 });
      const graph = new StateGraph(Annotation.Root({ ...State.spec, sum }))
        .addNode('source', addOne)
        .addEdge(START, 'source');
      graph.addNode('total', async (state) => ({ value: state.sum }));
      for (let index = 0; index < width; index++) {
        const name = `worker${index}`;
        graph
          .addNode(name, async ({ value }) => ({ sum: value + index }))
          .addEdge('source', name)
          .addEdge(name, 'total');
      }
      return createRunner(graph.compile(), () => ({}));
    },
    turn(_model, calls) {
      const agent = createReactAgent({ llm: new InstantModel({ calls }), tools: [increment], prompt: 'Be brief.' });
      const config = { recursionLimit: 2 * calls + 2 };
      return async () => (await agent.invoke({ messages: ['Count.'] }, config)).messages.at(-1).content;
    },
    chunk(_model, replyText) {
      const llm = new InstantModel({ words: replyText.split(/(?<= )/) });
      const agent = createReactAgent({ llm, tools: [], prompt: 'Be brief.' });
      return async () => {
        let text = '';
        for await (const [chunk] of await agent.stream({ messages: ['Talk.'] }, { streamMode: 'messages' }))
          text += chunk.content;
        return text;
      };
    },
    settle: awaitAllCallbacks,
  };
}
