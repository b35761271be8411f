import { SpanloomError } from '@spanloom/sink';
import {
  defineLocalKey,
  defineRecordKey,
  type EngineContext,
  type ExecutorDefinition,
  type LocalKey,
} from '@spanloom/workflow/engine';
import type { History } from '../messages/history.ts';
import type { ModelSchema } from '../messages/json-schema.ts';
import type { Message } from '../messages/types.ts';
import type { AgentIdentity } from '../model/model-call.ts';
import { ValidatedMessages } from '../request/prepare-request.ts';
import type { ToolResult } from '../tools/call-tools.ts';
import type { CompressOptions } from './compress.ts';
import type { Rejection } from './recovery.ts';
import type { Settings, ToolChoice } from './settings.ts';

const TURN_COUNT = defineRecordKey<number>('turns');
const PARSED_OUTPUTS = defineRecordKey<readonly unknown[]>('parsed');
const HAS_REPLIED = defineRecordKey<boolean>('replied');

/** The options of the agent that runs a node, as `ctx.agent`. */
export interface AgentInfo {
  readonly id: string;
  readonly maxTurns: number;
  /** The schema of the agent's output. It is also `undefined` in a subgraph that is not an output of its strategy. */
  readonly output: ModelSchema | undefined;
  readonly compress: CompressOptions | undefined;
}

/** What does not change between the runs of an agent. */
export interface AgentDefinition {
  readonly info: AgentInfo;
  readonly identity: AgentIdentity;
  readonly hasMemory: boolean;
  readonly toolChoice: ToolChoice | undefined;
}

/** A failed model call whose cause is in the history. */
type CallFailure =
  | { readonly cause: 'blocked_input'; readonly isWholeInput: boolean }
  | { readonly cause: Rejection; readonly maxResultLength: number };

/** The state that an agent shares with the agents to which it hands off. */
interface HandoffChain {
  /** Holds the turn count, so that agents that hand off to each other also reach `maxTurns`. */
  readonly journal: EngineContext['journal'];
  inFlightCallCount: number;
  /** Reset by the next reply. */
  lastFailure: CallFailure | undefined;
  /** The latest tool calls and their results so far. A failed step commits no history, but the next turn must see them. */
  toolUse: { readonly history: History; readonly results: readonly ToolResult[] } | undefined;
}

/** The state of one invocation of an agent. Its subgraphs share it. */
export class AgentRun {
  readonly info: AgentInfo;
  readonly identity: AgentIdentity;
  readonly chain: HandoffChain;
  validated: ValidatedMessages = new ValidatedMessages();
  /** The executors of the agents in `handoffs`, by id. */
  handoffs: ReadonlyMap<string, ExecutorDefinition> | undefined;
  /** The agent's input, and the length of the history after it was added. */
  start: { readonly input: unknown; readonly historyLength: number } | undefined;
  firstUnmoderated: Message | undefined;
  readonly #toolChoice: ToolChoice | undefined;
  readonly #journal: EngineContext['journal'];

  constructor(
    { info, identity, toolChoice }: AgentDefinition,
    journal: EngineContext['journal'],
    chain: HandoffChain | undefined,
  ) {
    this.info = info;
    this.identity = identity;
    this.#toolChoice = toolChoice;
    this.chain = chain ?? { journal, inFlightCallCount: 0, lastFailure: undefined, toolUse: undefined };
    this.#journal = journal;
  }

  /** The values that the agent's `output` schema has already produced. It must not be applied to them again. */
  get parsedOutputs(): readonly unknown[] {
    return this.#journal.get(PARSED_OUTPUTS) ?? [];
  }

  addParsedOutput(value: unknown): void {
    this.#journal.put(PARSED_OUTPUTS, [...this.parsedOutputs, value], `the output of "${this.info.id}"`);
  }

  /** A forced choice applies until the first reply, or the model could never answer. */
  getToolChoice(): ToolChoice | undefined {
    const choice = this.#toolChoice;
    return choice === undefined || choice === 'none' || !this.#journal.get(HAS_REPLIED) ? choice : undefined;
  }

  /** Call it when a reply that is part of the conversation is recorded. */
  noteReply(): void {
    this.chain.lastFailure = undefined;
    if (this.#toolChoice !== undefined) this.#journal.put(HAS_REPLIED, true);
  }

  startModelCall(): void {
    const { id, maxTurns } = this.info;
    if ((this.chain.journal.get(TURN_COUNT) ?? 0) + this.chain.inFlightCallCount >= maxTurns) {
      const message = `"${id}" called its model ${maxTurns} times without finishing. Raise maxTurns, or look for a loop in the trace.`;
      throw new SpanloomError('max_turns', message);
    }
    this.chain.inFlightCallCount++;
  }

  endModelCall(hasReply: boolean): void {
    const { journal } = this.chain;
    this.chain.inFlightCallCount--;
    if (hasReply) journal.put(TURN_COUNT, (journal.get(TURN_COUNT) ?? 0) + 1);
  }
}

/** What the nodes of a strategy inherit through the engine's context. */
export interface AgentScope {
  readonly agentRun: AgentRun;
  readonly settings: Settings;
  /** The next agent that starts takes over this conversation. */
  readonly handoffHistory?: History;
  /** The current subgraph's result cannot be the agent's output. */
  readonly isIntermediate?: boolean | undefined;
}

export const AGENT_SCOPE: LocalKey<AgentScope> = defineLocalKey('agentScope');

export function getAgentScope(context: EngineContext): AgentScope {
  const scope = context.getValue(AGENT_SCOPE);
  if (scope) return scope;
  throw new SpanloomError(
    'agent_required',
    `"${context.id}" needs a model, so it must run in an agent. Use it in agent(id, { strategy }).`,
  );
}
