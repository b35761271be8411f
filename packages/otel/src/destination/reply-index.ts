import { Attr, HIDDEN, Operation } from '@spanloom/semconv';
import type { Attributes } from '@spanloom/sink';
import { parseJsonString, parseObjectArray } from '@spanloom/sink/vendor';

/** The oldest replies are forgotten first. A workflow that returns one of those then shows it again. */
const MAX_REPLIES = 20_000;

/** Remembers the recent replies of agents and models, to tell when a workflow only returns one of them. */
export class ReplyIndex {
  /** A hash of each reply's trace id and text. */
  readonly #hashes = new Set<string>();

  /** Records the reply in a span's visible `attributes`, if any. Returns true if its output is an earlier reply. */
  addSpan(traceId: string, operation: string | undefined, attributes: Attributes): boolean {
    const output = attributes[Attr.workflowOutput];
    if (typeof output === 'string') return this.#hashes.has(hashReply(traceId, parseJsonString(output) ?? output));
    const messages = attributes[Attr.outputMessages];
    const mayReply = operation === Operation.invokeAgent || operation === Operation.chat;
    const text = mayReply && messages !== HIDDEN ? getText(messages) : '';
    if (text === '') return false;
    if (this.#hashes.size >= MAX_REPLIES) this.#hashes.delete(this.#hashes.values().next().value!);
    this.#hashes.add(hashReply(traceId, text));
    return false;
  }
}

function getText(messagesJson: unknown): string {
  const parts = parseObjectArray(messagesJson).flatMap((message) => message.parts ?? []);
  return (parts as { type?: string; content?: string }[])
    .map((part) => (part.type === 'text' ? part.content : ''))
    .join('');
}

function hashReply(traceId: string, text: string): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', traceId + text, 'base64');
}
