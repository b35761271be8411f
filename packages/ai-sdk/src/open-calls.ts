import { addLifetimeListener, isPublished, trackReachability } from './call-lifetime.ts';
import { unwatchStream, watchStream } from './idle-streams.ts';
import { ModelCall } from './model-call.ts';
import { ObjectCall } from './object-call.ts';
import { TextCall } from './text-call.ts';

export type Call = TextCall | ObjectCall | ModelCall;

interface Entry {
  readonly call: Call;
  removeListener?: () => void;
  /** `generateText` parses its output after `onEnd`, and may still fail. */
  readonly endsOnResolve: boolean;
}

/** The calls of one integration that have not ended. Each is ended once, by the first event that reports its end. */
export class OpenCalls {
  readonly #entries = new Map<string, Entry>();
  readonly #idleTimeoutMs: number;

  constructor(idleTimeoutMs: number) {
    this.#idleTimeoutMs = idleTimeoutMs;
  }

  add(callId: string, call: Call): void {
    const endsOnResolve = call instanceof TextCall && call.isJson && !call.isStreaming && isPublished(callId);
    const entry: Entry = { call, endsOnResolve };
    this.#entries.set(callId, entry);
    if (call instanceof ModelCall || !(call.isStreaming || endsOnResolve)) return;
    entry.removeListener = addLifetimeListener(callId, {
      onResolve: () => endsOnResolve && this.#remove(callId)?.complete(undefined as never),
      onReject: (reason) => this.abort(callId, reason),
    });
    if (call instanceof ObjectCall) trackReachability(callId);
    else if (call.isStreaming) watchStream(call, this.#idleTimeoutMs);
  }

  get<Type extends Call>(callId: string, type: new (...args: never[]) => Type): Type | undefined {
    const call = this.#entries.get(callId)?.call;
    return call instanceof type ? call : undefined;
  }

  /** `event` is the end event of the function that started the call. */
  complete(event: { readonly callId: string }): void {
    if (!this.#entries.get(event.callId)?.endsOnResolve) this.#remove(event.callId)?.complete(event as never);
  }

  fail(callId: string, error: unknown): void {
    this.#remove(callId)?.fail(error);
  }

  abort(callId: string, reason: unknown): void {
    (this.#remove(callId) as TextCall | ObjectCall | undefined)?.abort(reason);
  }

  #remove(callId: string): Call | undefined {
    const entry = this.#entries.get(callId);
    if (!entry) return undefined;
    this.#entries.delete(callId);
    entry.removeListener?.();
    unwatchStream(entry.call);
    return entry.call;
  }
}
