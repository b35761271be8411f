import { enterChat } from '@spanloom/sink/genai';
import type { GenerateObjectEndEvent, GenerateObjectStartEvent, GenerateObjectStepEndEvent } from 'ai';
import type { CallScope, StartEvent } from './call-scope.ts';
import { Generation, type PromptEvent } from './generation.ts';
import { fromAbortReason, fromError } from './interruption.ts';
import type { ReplyPart } from './part-types.ts';
import { toReply } from './reply.ts';

/** Records one `generateObject` or `streamObject` call. The AI SDK lets no integration wrap their model calls. */
export class ObjectCall {
  readonly isStreaming: boolean;
  readonly #generation: Generation;
  readonly #request: PromptEvent;

  constructor(scope: CallScope, event: StartEvent & GenerateObjectStartEvent) {
    const { system, prompt, messages } = event;
    this.#request = {
      ...event,
      instructions: system,
      messages: typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : (prompt ?? messages ?? []),
    };
    this.#generation = new Generation(scope, event, this.#request, true);
    this.isStreaming = this.#generation.isStreaming;
  }

  startStep(): void {
    enterChat(this.#generation.startChat(this.#request));
  }

  endStep(step: GenerateObjectStepEndEvent): void {
    const { chat } = this.#generation;
    if (!chat) return;
    const content: ReplyPart[] = [{ type: 'text', text: step.objectText }];
    if (step.reasoning) content.unshift({ type: 'reasoning', text: step.reasoning });
    chat.reply = toReply(step, content, step.msToFirstChunk);
    chat.end();
  }

  complete({ error }: GenerateObjectEndEvent<unknown>): void {
    this.#generation.end(error === undefined ? undefined : fromError(error));
  }

  fail(error: unknown): void {
    const { chat } = this.#generation;
    const { usage, finishReason, response } = (error ?? {}) as Partial<GenerateObjectStepEndEvent>;
    // A reply with no text is billed too, and only the error has its usage.
    if (chat && !chat.hasEnded && usage && finishReason) {
      chat.reply = toReply({ usage, finishReason, response }, [], undefined);
      chat.end();
    }
    this.#generation.end(fromError(error));
  }

  abort(reason: unknown): void {
    this.#generation.end(fromAbortReason(reason));
  }
}
