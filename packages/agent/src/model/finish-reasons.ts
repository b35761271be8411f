import type { LanguageModelV4FinishReason } from '@ai-sdk/provider';
import type { FinishReason } from '../messages/types.ts';
import { CONTEXT_WINDOW_REASON } from './provider-error.ts';

/** The raw reasons of an unfinished reply that provider packages report as `other`, in lowercase. */
const UNMAPPED_REASONS: readonly (readonly [FinishReason, readonly string[]])[] = [
  ['length', [CONTEXT_WINDOW_REASON, 'max_tokens', 'model_length']],
  ['content-filter', ['refusal', 'sensitive', 'image_prohibited_content', 'image_recitation', 'model_armor']],
  [
    'error',
    [
      // OpenAI-compatible servers
      'error',
      'abort',
      'network_error',
      'insufficient_system_resource',
      // Google
      'malformed_response',
      'missing_thought_signature',
      'too_many_tool_calls',
      'unexpected_tool_call',
      // Bedrock
      'malformed_model_output',
      'malformed_tool_use',
    ],
  ],
];

/** Returns the `unified` reason, or for `other` the reason that `raw` is known to mean. */
export function resolveFinishReason({
  unified = 'error',
  raw,
}: Partial<LanguageModelV4FinishReason> = {}): FinishReason {
  if (unified !== 'other' || typeof raw !== 'string') return unified;
  return UNMAPPED_REASONS.find(([, names]) => names.includes(raw.toLowerCase()))?.[0] ?? unified;
}
