import { scriptedModel } from '@spanloom/testing';

const USAGE = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** A model call whose chunks the test sends. */
export class ManualReply {
  readonly stream: ReadableStream;
  #controller!: ReadableStreamDefaultController;

  constructor(firstText?: string) {
    this.stream = new ReadableStream({ start: (controller) => void (this.#controller = controller) });
    if (firstText) this.sendText(firstText);
  }

  send(...chunks: object[]) {
    for (const chunk of chunks) this.#controller.enqueue(chunk);
    return this;
  }

  sendText(delta: string) {
    return this.send({ type: 'text-delta', id: '0', delta });
  }

  finish(reason = 'stop') {
    this.send({ type: 'finish', finishReason: { unified: reason, raw: reason }, usage: USAGE }).#controller.close();
    return this;
  }
}

export type Script = readonly (
  | ManualReply
  | Extract<Parameters<typeof scriptedModel>[0], readonly unknown[]>[number]
)[];

/** A scripted model whose script may also have manual replies. */
export function createModel(script: Script) {
  const scripted = scriptedModel(script.map((entry) => (entry instanceof ManualReply ? { parts: [] } : entry)));
  async function doStream(call) {
    const entry = script[scripted.calls.length];
    const result = await scripted.doStream(call);
    return entry instanceof ManualReply ? { stream: entry.stream } : result;
  }
  return { ...scripted, doStream };
}

/** Returns one line for each part of a model call's prompt. */
export function formatPrompt({ prompt }): string[] {
  return prompt.flatMap(({ role, content }) => content.map((part) => `${role}: ${formatPart(part)}`));
}

function formatPart({ type, text, toolName, input, output, mediaType }) {
  if (type === 'tool-call') return `${toolName}(${JSON.stringify(input)})`;
  if (type === 'tool-result') return `${output.type} ${output.reason ?? JSON.stringify(output.value)}`;
  return text ?? mediaType;
}
