import { CONTENT_POLICIES, DESTINATION_OPTION_RULES } from './util/option-rules.ts';
import { checkOption } from './util/options.ts';

/** How a destination receives what users, models and tools wrote: not at all, with secrets masked, or unchanged. */
export type ContentPolicy = 'hidden' | 'redacted' | 'full';

/** Returns the more restrictive policy. `undefined` sets no limit, and an unknown policy counts as `'hidden'`. */
export function tighter(a: ContentPolicy, b: ContentPolicy | undefined): ContentPolicy;
export function tighter(a: ContentPolicy | undefined, b: ContentPolicy | undefined): ContentPolicy | undefined;
export function tighter(a: ContentPolicy | undefined, b: ContentPolicy | undefined): ContentPolicy | undefined {
  if (a === undefined && b === undefined) return undefined;
  const index = Math.min(CONTENT_POLICIES.indexOf(a ?? 'full'), CONTENT_POLICIES.indexOf(b ?? 'full'));
  return CONTENT_POLICIES[index] ?? 'hidden';
}

/** Throws `invalid_option` if `policy` is defined and is not a content policy. `owner` names the function that received it. */
export function checkContentPolicy(policy: ContentPolicy | undefined, owner = 'run'): void {
  checkOption(owner, 'content', policy, DESTINATION_OPTION_RULES.content);
}
