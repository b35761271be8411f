// A conversation is an append-only log of messages, and of entries that describe them. So a checkpoint saves only the
// new entries, and subgraphs, handoffs and recovery need to pass only one value. Every shape here is stored.
import type { StateKey } from '@spanloom/workflow';
import { createInterruptedResult, getToolCalls } from './parts.ts';
import type { FinishReason, Message, PartOfType, Source, ToolMessage } from './types.ts';

/** Precedes the input of a session's turn. Sessions that version 0.1 stored have none. */
interface TurnEntry {
  readonly role: 'turn';
  /** The run that took the turn. */
  readonly runId: string;
}

/** Precedes the message of a model's reply. */
export interface ReplyEntry {
  readonly role: 'reply';
  readonly finishReason: FinishReason;
  readonly inputTokens: number | undefined;
  readonly sources: readonly Source[] | undefined;
}

/** From here on, a model sees `messages` in place of all that precedes this entry. */
interface CompactionEntry {
  readonly role: 'compaction';
  readonly messages: readonly Message[];
}

export type HistoryEntry = Message | TurnEntry | ReplyEntry | CompactionEntry;

export type History = readonly HistoryEntry[];

export const HISTORY: StateKey<History> = { name: 'spanloom.history', initial: () => [] };

export function getHistory(state: ReadonlyMap<string, unknown> | undefined): History {
  return (state?.get(HISTORY.name) as History | undefined) ?? [];
}

export function isMessage(entry: HistoryEntry): entry is Message {
  const { role } = entry;
  return role !== 'reply' && role !== 'turn' && role !== 'compaction';
}

/** Returns the messages that a model sees. */
export function getContext(history: History): Message[] {
  return collectMessages(history, true);
}

/** Returns every message, including those that a compaction replaced. */
export function getTranscript(history: History): Message[] {
  return collectMessages(history, false);
}

function collectMessages(history: History, appliesCompactions: boolean): Message[] {
  let messages: Message[] = [];
  for (let index = 0; index < history.length; index++) {
    const entry = history[index]!;
    if (isMessage(entry)) messages.push(entry);
    else if (entry.role === 'compaction' && appliesCompactions) messages = [...entry.messages];
    else if (entry.role === 'turn' && history[index + 1]?.role === 'system') {
      // The system messages with which an input starts replace those of earlier turns.
      const system: Message[] = [];
      while (history[index + 1]?.role === 'system') system.push(history[++index] as Message);
      messages = [...system, ...messages.filter(({ role }) => role !== 'system')];
    }
  }
  return messages;
}

export function replaceContext(history: History, messages: readonly Message[]): History {
  return [...history, { role: 'compaction', messages }];
}

/** Returns the entries of the last turn, which is the whole history outside a session. */
export function getCurrentTurn(history: History): History {
  return history.slice(history.findLastIndex(({ role }) => role === 'turn') + 1);
}

/** Returns the index at which each turn starts. Before the first `turn` entry, each run of input messages starts one. */
export function findTurnStarts(history: History): number[] {
  const isInput = (entry: HistoryEntry | undefined): boolean => entry?.role === 'user' || entry?.role === 'system';
  const starts: number[] = [];
  let hasTurnEntry = false;
  for (const [index, entry] of history.entries()) {
    hasTurnEntry ||= entry.role === 'turn';
    if (hasTurnEntry ? entry.role === 'turn' : isInput(entry) && !isInput(history[index - 1])) starts.push(index);
  }
  return starts;
}

/** Returns the input tokens of the last model call, unless the history has been compacted since. */
export function getLastInputTokens(history: History): number | undefined {
  const entry = history.findLast(({ role }) => role === 'reply' || role === 'compaction');
  return entry?.role === 'reply' ? entry.inputTokens : undefined;
}

/** Returns the calls of the last assistant message that have no result yet. */
export function findUnansweredCalls(history: History): PartOfType<'tool-call'>[] {
  let index = history.length - 1;
  while (history[index]?.role === 'tool') index--;
  const last = history[index];
  if (last?.role === 'compaction') return findUnansweredCalls([...last.messages, ...history.slice(index + 1)]);
  if (last?.role !== 'assistant') return [];
  const toolMessages = history.slice(index + 1) as ToolMessage[];
  const isAnswered = (id: string): boolean =>
    toolMessages.some(({ content }) => content.some((part) => part.type === 'tool-result' && part.toolCallId === id));
  return getToolCalls(last).filter((call) => !call.providerExecuted && !isAnswered(call.toolCallId));
}

export function addMissingToolResults(history: History): History {
  const calls = findUnansweredCalls(history);
  return calls.length === 0 ? history : [...history, { role: 'tool', content: calls.map(createInterruptedResult) }];
}
