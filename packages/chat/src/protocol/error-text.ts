import { isSafeToShow, isSpanloomError } from '@spanloom/sink';
import { unwrapRunError } from '@spanloom/workflow/engine';

export function formatErrorText(code: string, safeMessage: string | undefined): string {
  return safeMessage === undefined ? code : `${code}: ${safeMessage}`;
}

/** Returns what a browser may know of `error`: its code, and its message only if that is `safeToShow`. */
export function toErrorText(error: unknown): string {
  const cause = unwrapRunError(error);
  const code = isSpanloomError(error) ? error.code : 'internal_error';
  return formatErrorText(code, isSafeToShow(cause) ? cause.message : undefined);
}
