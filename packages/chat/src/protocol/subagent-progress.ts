import type { RunEvent } from '@spanloom/workflow';
import type { Chunk, SubAgentProgress } from './types.ts';

/** Each update repeats the whole text, so updates at this ratio of its length keep the total size linear. */
const MIN_TEXT_GROWTH = 1.1;

/** Summarises the events from inside each tool call as one `data-subagent` part. */
export class SubAgentTracker {
  readonly #progress = new Map<string, SubAgentProgress>();
  readonly #sentLengths = new Map<string, number>();

  constructor(previousChunks: readonly Chunk[]) {
    for (const chunk of previousChunks) {
      if (chunk.type === 'data-subagent') this.#progress.set(chunk.id!, chunk.data as SubAgentProgress);
    }
  }

  /** Returns the update of the part, if `event` causes one. */
  addEvent(toolCallId: string, event: RunEvent): Chunk | undefined {
    let progress = this.#progress.get(toolCallId) ?? { toolCallId, text: '', tools: [] };
    const sentLength = this.#sentLengths.get(toolCallId);
    if (event.type === 'text-delta') {
      progress = { ...progress, text: sentLength === undefined ? event.text : progress.text + event.text };
      this.#progress.set(toolCallId, progress);
      if (progress.text.length < (sentLength ?? 0) * MIN_TEXT_GROWTH) return undefined;
      this.#sentLengths.set(toolCallId, progress.text.length);
    } else if (event.type === 'model-end') {
      this.#sentLengths.delete(toolCallId);
      if (sentLength === undefined || sentLength === progress.text.length) return undefined;
    } else if (event.type === 'tool-call') {
      progress = { ...progress, tools: [...progress.tools, event.tool] };
      this.#progress.set(toolCallId, progress);
    } else {
      return undefined;
    }
    return { type: 'data-subagent', id: toolCallId, data: progress };
  }
}
