import { Attr } from '@spanloom/semconv';
import type { Span } from '@spanloom/sink';
import type { EngineAttempt } from '@spanloom/workflow/engine';
import { getMessagesText } from '../messages/parts.ts';
import type { Message } from '../messages/types.ts';
import { ModerationError, type Moderation, type ModerationInput, type ModerationResult } from './moderation.ts';

type Stage = ModerationInput['stage'];

export interface ModerationState {
  /** The first message of the agent's input, until moderation has passed it. */
  firstUnmoderated: Message | undefined;
}

/** Applies a `moderation` hook to one model call. */
export class Moderator {
  /** The hook is running, has thrown or has flagged something. Another attempt would bypass it. */
  isBlocking = false;
  readonly #moderation: Moderation;
  readonly #attempt: EngineAttempt;
  readonly #agentId: string;
  readonly #verdicts: Partial<Record<Stage, ModerationResult>> = {};
  #lastStage: Stage | undefined;

  constructor(moderation: Moderation, attempt: EngineAttempt, agentId: string) {
    this.#moderation = moderation;
    this.#attempt = attempt;
    this.#agentId = agentId;
  }

  async checkInput(messages: readonly Message[], state: ModerationState): Promise<void> {
    if (this.#lastStage) return;
    // An input may contain assistant messages of its own, which this agent's model did not write.
    const inputIndex = messages.indexOf(state.firstUnmoderated!);
    const startIndex = inputIndex >= 0 ? inputIndex : messages.findLastIndex(({ role }) => role === 'assistant') + 1;
    await this.check(
      'input',
      messages.slice(startIndex).filter(({ role }) => role !== 'system'),
    );
    if (inputIndex >= 0) state.firstUnmoderated = undefined;
  }

  async check(stage: Stage, messages: readonly Message[]): Promise<void> {
    const attempt = this.#attempt;
    this.isBlocking = true;
    this.#lastStage = stage;
    const input = { stage, text: getMessagesText(messages), messages };
    const result = await attempt.scope.race(Promise.resolve(this.#moderation(input, attempt.ctx)));
    if (result) this.#verdicts[stage] = result;
    if (result?.flagged) throw new ModerationError(this.#agentId, stage, result);
    this.isBlocking = false;
  }

  recordVerdicts(span: Span): void {
    const verdicts = this.#verdicts;
    const flagged = Boolean(verdicts.input?.flagged || verdicts.output?.flagged);
    // A hook that threw has given no verdict.
    const hasVerdict = flagged || !this.isBlocking;
    span.set({
      attributes: {
        [Attr.moderationStage]: this.#lastStage,
        [Attr.moderationFlagged]: hasVerdict ? flagged : undefined,
      },
      content: verdicts.input || verdicts.output ? { [Attr.moderationResult]: () => verdicts } : undefined,
    });
  }
}
