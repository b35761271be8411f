import { getSettledCallId } from './chunks.ts';
import type { Chunk } from './types.ts';

export type TextType = 'text' | 'reasoning';

export interface CallState {
  readonly toolName: string;
  readonly stepNumber: number;
  status: 'input-streaming' | 'input-available' | 'approval-requested' | 'approved' | 'denied' | 'settled';
  approvalId?: string;
}

/** What a client knows after a reply's chunks. Any process derives it from the stored ones, to continue the reply. */
export class ReplyState {
  hasStarted = false;
  hasText = false;
  stepCount = 0;
  isStepOpen = false;
  /** The model has completed a tool call in the last step, so a retry cannot replace that step. */
  hasStepCall = false;
  stepText = '';
  textPartCount = 0;
  /** The text and reasoning parts that have not ended, by id. */
  readonly openParts: Map<string, TextType> = new Map();
  readonly calls: Map<string, CallState> = new Map();

  constructor(chunks: readonly Chunk[]) {
    for (const chunk of chunks) this.apply(chunk);
  }

  apply(chunk: Chunk): void {
    switch (chunk.type) {
      case 'text-delta':
        this.hasText = true;
        this.stepText += chunk.delta;
        return;
      case 'text-start':
      case 'reasoning-start':
        this.textPartCount++;
        this.openParts.set(chunk.id, chunk.type === 'text-start' ? 'text' : 'reasoning');
        return;
      case 'text-end':
      case 'reasoning-end':
        this.openParts.delete(chunk.id);
        return;
      case 'start':
        this.hasStarted = true;
        return;
      case 'start-step':
        this.stepCount++;
        this.isStepOpen = true;
        this.hasStepCall = false;
        this.stepText = '';
        return;
      case 'finish-step':
        this.isStepOpen = false;
        return;
      case 'reset-step':
        this.stepText = '';
        this.openParts.clear();
        for (const [id, call] of this.calls) if (call.stepNumber === this.stepCount) this.calls.delete(id);
        return;
      default:
        return this.#applyToCall(chunk);
    }
  }

  /** Returns the call if it has no final output yet. */
  findOpenCall(toolCallId: string): CallState | undefined {
    const call = this.calls.get(toolCallId);
    return call?.status === 'settled' ? undefined : call;
  }

  listOpenCalls(): [toolCallId: string, call: CallState][] {
    return [...this.calls].filter(([, { status }]) => status !== 'settled');
  }

  #applyToCall(chunk: Chunk): void {
    if (chunk.type === 'tool-input-start' || chunk.type === 'tool-input-available') {
      const status = chunk.type === 'tool-input-start' ? 'input-streaming' : 'input-available';
      this.calls.set(chunk.toolCallId, { toolName: chunk.toolName, stepNumber: this.stepCount, status });
      this.hasStepCall ||= status === 'input-available';
    } else if (chunk.type === 'tool-approval-request') {
      Object.assign(this.calls.get(chunk.toolCallId)!, { status: 'approval-requested', approvalId: chunk.approvalId });
    } else if (chunk.type === 'tool-approval-response') {
      const call = this.calls.values().find(({ approvalId }) => approvalId === chunk.approvalId)!;
      call.status = chunk.approved ? 'approved' : 'denied';
    } else {
      const settledId = getSettledCallId(chunk);
      if (settledId !== undefined) this.calls.get(settledId)!.status = 'settled';
    }
  }
}
