import type { ExecutorFactory } from '@spanloom/workflow';
import { createExecutorFactory, EngineAttempt, HandlerContext } from '@spanloom/workflow/engine';
import { toMessages } from '../messages/input.ts';
import type { Message } from '../messages/types.ts';
import type { AgentInfo } from './agent-run.ts';
import { Conversation } from './conversation.ts';
import type { NodeContext } from './node-context.ts';
import { NODE_TRACING } from './node-spans.ts';

class NodeHandlerContext extends HandlerContext implements NodeContext {
  #cachedConversation: Conversation | undefined;

  get #conversation(): Conversation {
    return (this.#cachedConversation ??= new Conversation(EngineAttempt.from(this)));
  }

  get agent(): AgentInfo {
    const { agentRun, isIntermediate } = this.#conversation.scope;
    return isIntermediate ? { ...agentRun.info, output: undefined } : agentRun.info;
  }

  get history(): readonly Message[] {
    return this.#conversation.messages;
  }

  get append(): NodeContext['append'] {
    return (messages) => this.#conversation.append(messages);
  }

  get replaceHistory(): NodeContext['replaceHistory'] {
    return (messages) => {
      const isEmpty = Array.isArray(messages) && messages.length === 0;
      this.#conversation.replace(isEmpty ? [] : toMessages(this.agent.id, messages));
    };
  }

  get ask(): NodeContext['ask'] {
    return ((input, options) =>
      this.#conversation.ask(input, options)) satisfies Conversation['ask'] as NodeContext['ask'];
  }

  get call(): NodeContext['call'] {
    return (calls, options) => this.#conversation.call('toolCalls' in calls ? calls.toolCalls : calls, options);
  }

  get compress(): NodeContext['compress'] {
    return (options) => this.#conversation.compress(options);
  }

  get handOff(): NodeContext['handOff'] {
    return (agentId) => this.#conversation.handOff(agentId);
  }
}

/** Creates a step of a strategy: an executor whose `ctx` can also call the model, run tools and read the history. */
export const node: ExecutorFactory<NodeContext> = createExecutorFactory<NodeContext>(
  'node',
  NodeHandlerContext,
  NODE_TRACING,
);
