// Selects the stored chunks that a client needs to catch up with a reply.
import { isToolUIPart, type UIMessage } from 'ai';
import { getSettledCallId } from './chunks.ts';
import type { Chunk, ClientRequest } from './types.ts';

/** Returns `chunks` without what a page must not act on twice: transient data, and client tool calls that have a result. */
export function toReplay(chunks: readonly Chunk[], requests: readonly ClientRequest[]): Chunk[] {
  const clientCallIds = new Set(
    requests.filter(({ isClientTool }) => isClientTool).map(({ toolCallId }) => toolCallId),
  );
  const results = new Map(chunks.map((chunk) => [getSettledCallId(chunk), chunk]));
  return chunks.flatMap((chunk): Chunk[] => {
    if ('transient' in chunk && chunk.transient) return [];
    if (chunk.type !== 'tool-input-available' || !clientCallIds.has(chunk.toolCallId)) return [chunk];
    const result = results.get(chunk.toolCallId);
    if (!result) return [chunk];
    // These give the same part, and do not call `onToolCall`.
    const { toolCallId, toolName, input } = chunk;
    if ('errorText' in result) return [{ ...chunk, type: 'tool-input-error', errorText: result.errorText }];
    return [
      { type: 'tool-input-start', toolCallId, toolName },
      { type: 'tool-input-delta', toolCallId, inputTextDelta: JSON.stringify(input) },
    ];
  });
}

/** Returns the `start` of `chunks`, and the results of the calls that are still open in a client's `message`. */
export function findMissingResults(chunks: readonly Chunk[], message: UIMessage): Chunk[] {
  const openParts = message.parts.filter(isToolUIPart).filter(({ state }) => !state.startsWith('output-'));
  const callIds = new Set<string | undefined>(openParts.map(({ toolCallId }) => toolCallId));
  const approvalIds = new Set(openParts.map(({ approval }) => approval?.id));
  return chunks.filter((chunk) =>
    chunk.type === 'tool-approval-response'
      ? approvalIds.has(chunk.approvalId)
      : chunk.type === 'start' || callIds.has(getSettledCallId(chunk)),
  );
}

/** True if `chunks` have gone on since a client built `message` from them. */
export function hasNewSteps(chunks: readonly Chunk[], message: UIMessage): boolean {
  // A message without steps was not built from a stream.
  const stepCount = countSteps(message);
  return stepCount > 0 && stepCount < chunks.filter(({ type }) => type === 'start-step').length;
}

/** Returns the chunks that bring an outdated `message` up to date. Its last step may be partial, so that is replaced. */
export function findMissingChunks(chunks: readonly Chunk[], message: UIMessage): Chunk[] {
  if (chunks.length === 0) return [];
  const stepIndexes = chunks.flatMap(({ type }, index) => (type === 'start-step' ? [index] : []));
  const resetIndex = (stepIndexes.slice(0, countSteps(message)).at(-1) ?? 0) + 1;
  return [
    ...findMissingResults(chunks.slice(0, resetIndex), message),
    { type: 'reset-step' },
    ...chunks.slice(resetIndex),
  ];
}

function countSteps({ parts }: UIMessage): number {
  return parts.filter(({ type }) => type === 'step-start').length;
}
