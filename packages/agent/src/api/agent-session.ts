// What an agent's session keeps. The state has the history from its last compaction on, and the archive all before that.
import type { Store } from '@spanloom/workflow';
import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import { getStoredSession, type SessionStrategy } from '@spanloom/workflow/engine';
import type { ModelMessage } from '@ai-sdk/provider-utils';
import {
  addMissingToolResults,
  findTurnStarts,
  findUnansweredCalls,
  getContext,
  getHistory,
  getTranscript,
  HISTORY,
  isMessage,
  replaceContext,
  type History,
} from '../messages/history.ts';
import { createTextPart, mapParts } from '../messages/parts.ts';
import { trimContext } from '../messages/trim.ts';
import type { Part } from '../messages/types.ts';
import { removeOrigin } from '../request/provider-parts.ts';
import type { AgentRun } from '../strategy/agent-run.ts';
import { omitNewToolFiles } from '../strategy/recovery.ts';
import { appendToolResults } from '../tools/call-tools.ts';
import { recoverTurn } from './abandoned-turn.ts';

const ARCHIVE_KEY = 'spanloom.archive';

type State = ReadonlyMap<string, unknown>;
export type SessionOwner = Parameters<typeof getStoredSession>[0] & { readonly id: string };

/** Identifies a stored conversation. */
export interface ConversationOptions {
  /** The store that holds the session. */
  readonly store: Store;
  /** The `sessionId` of the conversation's runs. */
  readonly sessionId: string;
  /** Must be the session's owner, if it has one. */
  readonly userId?: string | undefined;
}

/** The options of `rewind`. */
export interface RewindOptions extends ConversationOptions {
  /** How many of the last turns to remove. Default: 1. */
  readonly turns?: number | undefined;
}

const CONVERSATION_RULES: OptionRules<ConversationOptions> = {
  store: is.required(is.object),
  sessionId: is.required(is.nonEmptyString),
  userId: is.string,
};

/** An agent without memory has a session only in `session()`, for the state of its own nodes and tools. */
export function createSessionStrategy(hasMemory: boolean): SessionStrategy {
  return hasMemory ? { appliesToEveryRun: true, archiveKey: ARCHIVE_KEY, recoverTurn } : { archiveKey: ARCHIVE_KEY };
}

/** Tools may have had effects that the next turn must know about, so an unfinished turn is kept only if it used them. */
function keepIfToolsRan(history: History, startIndex: number): History | undefined {
  const turn = history.slice(startIndex);
  const hasUsedTools = turn.some(({ role }) => role === 'tool') || findUnansweredCalls(turn).length > 0;
  return hasUsedTools ? addMissingToolResults(history) : undefined;
}

/** Returns `ownState` with `history`, whose first `archiveLength` entries move to the archive. */
export function toSessionState(
  ownState: State,
  history: History,
  archiveLength: number = history.findLastIndex(({ role }) => role === 'compaction'),
): Map<string, unknown> {
  const state = new Map(ownState).set(HISTORY.name, archiveLength > 0 ? history.slice(archiveLength) : history);
  if (archiveLength > 0) state.set(ARCHIVE_KEY, history.slice(0, archiveLength));
  else state.delete(ARCHIVE_KEY);
  return state;
}

/**
 * Returns the history after a turn that failed or was aborted, or `undefined` to leave the session as it is. The result
 * only extends `previous`, because the records of the run refer to those entries, and it may be resumed.
 */
export function getUnfinishedHistory(agentRun: AgentRun, previous: History, committed: History): History | undefined {
  const { toolUse, lastFailure: failure } = agentRun.chain;
  const kept = toolUse
    ? addMissingToolResults(appendToolResults(toolUse.history, toolUse.results))
    : keepIfToolsRan(committed, agentRun.start?.historyLength ?? Infinity);
  if (!failure) return kept;
  if (failure.cause === 'blocked_input') {
    const replyIndex = failure.isWholeInput ? -1 : (kept ?? []).findLastIndex(({ role }) => role === 'assistant');
    return kept && removeBlockedContent(kept, Math.max(previous.length, replyIndex + 1));
  }
  // The next turn would be rejected for the same reason.
  const context = getContext(kept ?? previous);
  const reduced =
    failure.cause === 'overflow' ? trimContext(context, failure.maxResultLength) : omitNewToolFiles(context);
  return reduced ? replaceContext(kept ?? previous, reduced) : kept;
}

/** Keeps the tool calls from `startIndex` on, and replaces all else, because the next turn's moderation will not see it. */
function removeBlockedContent(history: History, startIndex: number): History {
  const text = '[Blocked by moderation]';
  function removeContent(part: Part): Part | undefined {
    if (part.type === 'tool-result')
      return part.output.type === 'execution-denied' ? part : { ...part, output: { type: 'text', value: text } };
    return part.type === 'text' || part.type === 'file' ? createTextPart(text) : part;
  }
  const turn = history.slice(startIndex).filter(({ role }) => role !== 'compaction');
  return [
    ...history.slice(0, startIndex),
    ...turn.map((entry) => (isMessage(entry) ? mapParts(entry, removeContent) : entry)),
  ];
}

export const getWholeHistory = (state: State): History => [
  ...((state.get(ARCHIVE_KEY) as History | undefined) ?? []),
  ...getHistory(state),
];

export async function getMessages(agent: SessionOwner, options: ConversationOptions): Promise<ModelMessage[]> {
  checkOptions(`${agent.id}.getMessages`, options, CONVERSATION_RULES);
  return getTranscript(getWholeHistory(await getStoredSession(agent, options).read())).map(removeOrigin);
}

export async function rewind(agent: SessionOwner, options: RewindOptions): Promise<void> {
  checkOptions(`${agent.id}.rewind`, options, { ...CONVERSATION_RULES, turns: is.integer(0) });
  const { turns = 1, ...session } = options;
  await getStoredSession(agent, session).update((state) => {
    const history = getWholeHistory(state);
    const starts = findTurnStarts(history);
    return toSessionState(state, history.slice(0, starts[Math.max(0, starts.length - turns)]));
  });
}
