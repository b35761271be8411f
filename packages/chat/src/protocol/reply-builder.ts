import type { Source } from '@spanloom/agent';
import { ReplyState, type TextType } from './reply-state.ts';
import type { ChatMetadata, Chunk } from './types.ts';

export interface ToolCallHeader {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly providerExecuted?: boolean | undefined;
}

export type CallResult = { readonly output: unknown } | { readonly errorText: string } | { readonly isDenied: true };

/** Extends one assistant message, only in ways that the client accepts: it fails on a chunk for an unknown part. */
export class ReplyBuilder {
  readonly state: ReplyState;
  readonly #onChunk: (chunk: Chunk) => void;
  /** The id of the latest text or reasoning part of each author. Parallel branches write their parts concurrently. */
  readonly #partIds = new Map<string, string>();

  /** `onChunk` receives each chunk that follows `previousChunks`. */
  constructor(previousChunks: readonly Chunk[], onChunk: (chunk: Chunk) => void) {
    this.state = new ReplyState(previousChunks);
    this.#onChunk = onChunk;
  }

  write(chunk: Chunk): void {
    this.state.apply(chunk);
    this.#onChunk(chunk);
  }

  /** The message has the id of its run. */
  start(runId: string, { traceId, spanId }: Pick<ChatMetadata, 'traceId' | 'spanId'> = {}): void {
    if (this.state.hasStarted) return;
    this.write({ type: 'start', messageId: runId, messageMetadata: { runId, traceId, spanId } });
  }

  /** True if the last step has only the output of a model call that did not complete. */
  get isStepIncomplete(): boolean {
    return this.state.isStepOpen && !this.state.hasStepCall;
  }

  /** Starts a step, in place of an incomplete one. */
  startStep(): void {
    if (this.isStepIncomplete) return this.write({ type: 'reset-step' });
    this.finishStep();
    this.write({ type: 'start-step' });
  }

  finishStep(): void {
    for (const [id, type] of this.state.openParts) this.write({ type: `${type}-end`, id });
    if (this.state.isStepOpen) this.write({ type: 'finish-step' });
  }

  addText(type: TextType, delta: string, author = ''): void {
    let id = this.#partIds.get(author);
    if (id === undefined || this.state.openParts.get(id) !== type) {
      this.endText(author);
      this.#partIds.set(author, (id = String(this.state.textPartCount)));
      this.write({ type: `${type}-start`, id });
    }
    this.write({ type: type === 'text' ? 'text-delta' : 'reasoning-delta', id, delta });
  }

  endText(author = ''): void {
    const id = this.#partIds.get(author);
    const type = id === undefined ? undefined : this.state.openParts.get(id);
    if (type) this.write({ type: `${type}-end`, id: id! });
  }

  addSource({ id: sourceId, url, title, mediaType = 'application/octet-stream', filename }: Source): void {
    if (url === undefined) this.write({ type: 'source-document', sourceId, mediaType, title: title ?? '', filename });
    else this.write({ type: 'source-url', sourceId, url, title });
  }

  addCallInput(header: ToolCallHeader, inputTextDelta: string): void {
    const { toolCallId } = header;
    if (this.state.calls.get(toolCallId)?.status !== 'input-streaming')
      this.write({ type: 'tool-input-start', ...header });
    this.write({ type: 'tool-input-delta', toolCallId, inputTextDelta });
  }

  /** A resumed run starts an open call again, which does not change its part. */
  addCall(header: ToolCallHeader, input: unknown): void {
    const { status = 'input-streaming' } = this.state.findOpenCall(header.toolCallId) ?? {};
    if (status === 'input-streaming') this.write({ type: 'tool-input-available', ...header, input: input ?? null });
  }

  /** Does nothing unless the call is open. An approval that the page did not answer gets the verdict that `result` implies. */
  settleCall(toolCallId: string, result: CallResult): void {
    const call = this.state.findOpenCall(toolCallId);
    if (!call) return;
    const isDenied = 'isDenied' in result;
    if (call.status === 'approval-requested')
      this.write({ type: 'tool-approval-response', approvalId: call.approvalId!, approved: !isDenied });
    if ('output' in result) this.write({ type: 'tool-output-available', toolCallId, output: result.output ?? null });
    else if ('errorText' in result) this.write({ type: 'tool-output-error', toolCallId, errorText: result.errorText });
    // A denied part is valid only with an approval.
    else if (call.status === 'denied') this.write({ type: 'tool-output-denied', toolCallId });
    else this.write({ type: 'tool-output-error', toolCallId, errorText: 'execution_denied' });
  }

  /** Ends the message for good. Open approvals are denied, and other open calls fail with `errorText`. */
  close(errorText: string, messageMetadata?: ChatMetadata): void {
    for (const [toolCallId, { status }] of this.state.listOpenCalls()) {
      const isDenied = status === 'approval-requested' || status === 'denied';
      this.settleCall(toolCallId, isDenied ? { isDenied } : { errorText });
    }
    this.finishResponse();
    if (messageMetadata) this.write({ type: 'message-metadata', messageMetadata });
  }

  /** Leaves the message in a state that `sendAutomaticallyWhen` does not post again, which would never end. */
  finishResponse(): void {
    this.finishStep();
    const { calls, stepCount } = this.state;
    const statuses = [...calls.values()].filter((call) => call.stepNumber === stepCount).map(({ status }) => status);
    if (calls.size === 0 || statuses.includes('approval-requested') || statuses.includes('input-available')) return;
    // Only the calls of the last step count.
    if (statuses.length > 0) {
      this.startStep();
      this.finishStep();
    }
    // The client applies a new step only with the next chunk that changes the message.
    if (this.state.stepText === '') this.write({ type: 'message-metadata', messageMetadata: {} });
  }
}
