import { SpanloomError } from '@spanloom/sink';
import type { Context } from '@spanloom/workflow';
import type { Message } from '../messages/types.ts';

/** The first argument of a `moderation` hook. */
export interface ModerationInput {
  /** `input` is what the model is about to be sent, and `output` is its reply. */
  readonly stage: 'input' | 'output';
  /** The text of `messages`. */
  readonly text: string;
  /** For `input`, the agent's whole input, and later the messages since the model's last reply. */
  readonly messages: readonly Message[];
}

/** A `moderation` hook's verdict. Telemetry shows `flagged` always, and the rest only as content. */
export interface ModerationResult {
  /** Fails the run with `moderation_blocked`. */
  readonly flagged: boolean;
  readonly categories?: unknown;
  readonly reason?: string | undefined;
}

/** Called before and after each model call. While it is set, a streamed reply is buffered until it has passed. */
export type Moderation = (
  input: ModerationInput,
  ctx: Context,
) => ModerationResult | undefined | PromiseLike<ModerationResult | undefined>;

/** The `cause` of a run that a `moderation` hook blocked. */
export class ModerationError extends SpanloomError<'moderation_blocked'> {
  override name = 'ModerationError';
  readonly stage: ModerationInput['stage'];
  readonly result: ModerationResult;

  constructor(agentId: string, stage: ModerationInput['stage'], result: ModerationResult) {
    super('moderation_blocked', `Moderation blocked the ${stage} of "${agentId}". The error's "result" says why.`);
    this.stage = stage;
    this.result = result;
  }
}
