// A stored conversation by run id, for `@spanloom/chat`. This interface may change in any minor version.
import { getStoredSession } from '@spanloom/workflow/engine';
import { findTurnStarts, isMessage, type History } from '../messages/history.ts';
import { toMessages, type AgentInput } from '../messages/input.ts';
import { createTextPart, isBlank } from '../messages/parts.ts';
import type { Message, Source } from '../messages/types.ts';
import { recoverStoppedTurn } from './abandoned-turn.ts';
import { getWholeHistory, toSessionState, type ConversationOptions, type SessionOwner } from './agent-session.ts';

/** One turn of a stored conversation. */
export interface ConversationTurn {
  /** `undefined` if version 0.1 stored the turn. */
  readonly runId: string | undefined;
  /** The run's input, and all that followed. */
  readonly messages: readonly Message[];
  readonly sources: readonly Source[];
}

/** A turn whose run was aborted or cancelled. */
export interface StoppedTurn {
  readonly runId: string;
  readonly input: AgentInput;
  /** A model has received the input, so it has passed any moderation. */
  readonly hasReachedModel: boolean;
  /** What the model had written since its last tool call. */
  readonly text: string;
}

/** The writing methods reject with `conflict` during a running or paused turn. */
export interface ConversationTurns {
  /** Returns the turns that have ended, or `undefined` if the agent has `memory: false`. */
  list(conversation: ConversationOptions): Promise<ConversationTurn[] | undefined>;
  /** Removes the earliest turn of any of `runIds`, and all later ones. */
  removeFrom(conversation: ConversationOptions, runIds: readonly string[]): Promise<void>;
  /** Keeps the last turn in the history even if no tool ran, and returns `false` if it cannot. Its run cannot be resumed. */
  keep(conversation: ConversationOptions, turn: StoppedTurn): Promise<boolean>;
}

export function createConversationTurns(
  agent: SessionOwner,
  { hasMemory, mayModerate }: { readonly hasMemory: boolean; readonly mayModerate: boolean },
): ConversationTurns {
  const runnable = agent['~runnable'];
  const keepingAgent = {
    '~runnable': { ...runnable, session: { ...runnable.session, recoverTurn: recoverStoppedTurn } },
  };
  return {
    async list(conversation) {
      if (!hasMemory) return undefined;
      const history = getWholeHistory(await getStoredSession(agent, conversation).read());
      return findTurnStarts(history).map((start, index, starts) => toTurn(history.slice(start, starts[index + 1])));
    },
    removeFrom: (conversation, runIds) =>
      getStoredSession(agent, conversation).update((state) => {
        const history = getWholeHistory(state);
        const removedIds = new Set<string | undefined>(runIds);
        const index = history.findIndex((entry) => entry.role === 'turn' && removedIds.has(entry.runId));
        return index < 0 ? state : toSessionState(state, history.slice(0, index));
      }),
    async keep(conversation, turn) {
      // The next turn moderates only its own input, so this one would reach the model unchecked.
      if (!hasMemory || (mayModerate && !turn.hasReachedModel)) return false;
      await getStoredSession(keepingAgent, conversation).update((state) =>
        toSessionState(state, addStoppedTurn(agent.id, getWholeHistory(state), turn)),
      );
      return true;
    },
  };
}

function toTurn(entries: History): ConversationTurn {
  return {
    runId: entries[0]?.role === 'turn' ? entries[0].runId : undefined,
    messages: entries.filter(isMessage),
    sources: entries.flatMap((entry) => (entry.role === 'reply' && entry.sources) || []),
  };
}

function addStoppedTurn(agentId: string, history: History, { runId, input, text }: StoppedTurn): History {
  const isKept = history.some((entry) => entry.role === 'turn' && entry.runId === runId);
  const kept: History = isKept ? history : [...history, { role: 'turn', runId }, ...toMessages(agentId, input)];
  // The reply may have been complete, and so be in the history already.
  const last = kept.findLast((entry) => entry.role === 'assistant' || entry.role === 'turn');
  const parts = last?.role === 'assistant' ? last.content : [];
  const lastText = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return isBlank(text) || lastText === text ? kept : [...kept, { role: 'assistant', content: [createTextPart(text)] }];
}
