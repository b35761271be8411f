import { SpanloomError } from '@spanloom/sink';

/** The `cause` of a run whose model did not finish its reply. The reply is not recorded, so `resume` asks again. */
export class ReplyError extends SpanloomError<'reply_truncated' | 'reply_filtered'> {
  override name = 'ReplyError';
  /** The text that the model wrote before it stopped, or its refusal. It may be empty. */
  readonly text: string;
  /** The provider's own name for the finish reason, if it gave one. */
  readonly rawFinishReason: string | undefined;

  constructor(code: ReplyError['code'], message: string, text: string, rawFinishReason: string | undefined) {
    super(code, message);
    this.text = text;
    this.rawFinishReason = rawFinishReason;
  }
}
