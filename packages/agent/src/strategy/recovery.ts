// Decides how to change a context that a provider has rejected, so that no item breaks a conversation permanently.
import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import { createFilePlaceholder, createTextPart, isErrorOutput, mapFiles, mapItems } from '../messages/parts.ts';
import { findNewestUserIndex, omitResults, trimContext } from '../messages/trim.ts';
import type { Message } from '../messages/types.ts';
import {
  CONTEXT_WINDOW_REASON,
  isContextOverflow,
  isInvalidRequest,
  isStaleProviderData,
} from '../model/provider-error.ts';
import { ReplyError } from '../model/reply-error.ts';
import { removeProviderData } from '../request/provider-parts.ts';
import { toToolName } from '../request/repair-message.ts';

/** Why a provider rejected a request. It is stored as the result of the model call. */
export type Rejection = 'overflow' | 'stale_provider_data' | 'invalid_request';

/** A context that a provider may accept in place of one that it rejected. */
export interface Reduction {
  readonly method: 'trim' | 'omit_files' | 'omit_provider_data' | 'omit_tool_use';
  readonly context: readonly Message[];
  /** Nothing shows that the omitted items caused the rejection, so a fallback gets the whole context first. */
  readonly isSpeculative: boolean;
}

const REJECTED = 'because the provider rejected the request';

export function classifyRejection(error: unknown): Rejection | undefined {
  if (error instanceof ReplyError) return error.rawFinishReason === CONTEXT_WINDOW_REASON ? 'overflow' : undefined;
  if (isSpanloomError(error) && error.code !== 'provider_error') return undefined;
  if (isContextOverflow(error)) return 'overflow';
  if (isStaleProviderData(error)) return 'stale_provider_data';
  return isInvalidRequest(error) ? 'invalid_request' : undefined;
}

/** Returns `undefined` if nothing is left to change. */
export function reduceContext(
  rejection: Rejection,
  context: readonly Message[],
  maxResultLength: number,
  original: readonly Message[] | undefined,
): Reduction | undefined {
  const toReduction = (method: Reduction['method'], reduced = context, isSpeculative = false): Reduction | undefined =>
    reduced === context ? undefined : { method, context: reduced, isSpeculative };
  if (rejection === 'overflow') return toReduction('trim', trimContext(context, maxResultLength, original));

  const userIndex = findNewestUserIndex(context);
  if (rejection === 'stale_provider_data') {
    // Providers require the data of the current turn.
    const reduced = mapItems(context, (message, index) => (index < userIndex ? removeProviderData(message) : message));
    return toReduction('omit_provider_data', reduced);
  }
  // A file that was once accepted can be the cause too, if its URL has expired or the model has changed.
  const isEarlier = (index: number): boolean => index !== userIndex;
  return (
    toReduction('omit_files', omitNewToolFiles(context)) ??
    toReduction('omit_files', omitFiles(context, isEarlier), true) ??
    toReduction('omit_tool_use', omitUnacceptedToolUse(context, userIndex), true)
  );
}

/** Omits the files of the tool results to which the model has not replied. */
export function omitNewToolFiles(context: readonly Message[]): readonly Message[] | undefined {
  const replyIndex = context.findLastIndex(({ role }) => role === 'assistant');
  return omitFiles(context, (index) => index > replyIndex && context[index]!.role === 'tool');
}

function omitFiles(context: readonly Message[], isSuspect: (index: number) => boolean): readonly Message[] | undefined {
  const reduced = mapItems(context, (message, index) =>
    isSuspect(index) ? mapFiles(message, (file) => createFilePlaceholder(file, `is omitted, ${REJECTED}`)) : message,
  );
  return reduced === context ? undefined : reduced;
}

/**
 * A turn that failed after its tools ran leaves calls and results that no provider has accepted. Omits those results,
 * or if they are already omitted, replaces the calls too with a text that names the tools.
 */
function omitUnacceptedToolUse(context: readonly Message[], userIndex: number): readonly Message[] | undefined {
  const replyIndex = context.findLastIndex(({ role }) => role === 'assistant');
  const results = context[replyIndex + 1];
  if (replyIndex < 0 || replyIndex > userIndex || results?.role !== 'tool') return undefined;
  const parts = results.content.filter((part) => part.type === 'tool-result');
  const withoutResults = omitResults(context, parts, REJECTED);
  if (withoutResults !== context) return withoutResults;
  const names = parts.map(({ toolName, output }) => toToolName(toolName) + (isErrorOutput(output) ? ' (failed)' : ''));
  const text = `[Called ${names.join(', ')}. The arguments and the results are omitted, ${REJECTED}.]`;
  return context.toSpliced(replyIndex, 2, { role: 'assistant', content: [createTextPart(text)] });
}

export function createOverflowError(agentId: string, cause: unknown): SpanloomError {
  const message = `The instructions, the tools and the newest message of "${agentId}" do not fit its model's context. Shorten them, or use a model with a larger context.`;
  return new SpanloomError('context_overflow', message, { cause });
}
