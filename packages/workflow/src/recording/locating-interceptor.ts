import { createSharedStorage } from '@spanloom/sink/util';
import { isThenable } from '../common/coroutine.ts';
import { toIdPath } from '../common/path.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { Attempt } from '../runtime/execution.ts';
import type { ExternalCall, Interceptor } from '../runtime/interceptor.ts';
import { HANDLER_KEY, type Location } from './entries.ts';
import { findCaller, getPosition, numberNestedRun } from './position.ts';

/** The handler that started the current asynchronous call. */
interface HandlerFrame {
  readonly attempt: Attempt;
  /** It is inside a `once` function, a tool body or a model call, which a replay does not execute. */
  readonly isInsideCall: boolean;
}

const currentFrame = createSharedStorage<HandlerFrame>('handlerFrame');

function isInsideCall({ run }: Attempt): boolean {
  const frame = currentFrame.getStore();
  return frame?.attempt.run === run && frame.isInsideCall;
}

/** Executes the body of a call of `attempt`. The operations that it starts have `isIgnored` in their location. */
export function runInsideCall<T>(attempt: Attempt, execute: () => T): T {
  return currentFrame.getStorage().run({ attempt, isInsideCall: true }, execute);
}

function getPath({ journal, execution }: Attempt): string[] {
  const caller = findCaller(journal);
  return caller ? [...getPath(caller), ...toIdPath(execution)] : toIdPath(execution);
}

/** Call it in the asynchronous context of the operation that it locates. */
export function getLocation(attempt: Attempt): Location {
  const location = { position: getPosition(attempt.journal), path: getPath(attempt) };
  return isInsideCall(attempt) ? { ...location, isIgnored: true } : location;
}

/** What the recorder and the replayer share, so that both give an operation the same location. */
export abstract class LocatingInterceptor implements Interceptor<Attempt> {
  abstract readonly isReplaying: boolean;
  abstract intercept<T>(attempt: Attempt, call: ExternalCall, execute: () => Promise<T>): Promise<T>;
  abstract onAttemptStart(attempt: Attempt): void;
  abstract onChildEnd(caller: Attempt, key: string, hasFailed: boolean): Promise<void> | undefined;
  abstract onAttemptEnd(attempt: Attempt): void;
  onContinue?(attempt: Attempt): void;

  runHandler(attempt: Attempt, work: (attempt: Attempt) => unknown): unknown {
    try {
      const returned = currentFrame.getStorage().run({ attempt, isInsideCall: isInsideCall(attempt) }, work, attempt);
      return isThenable(returned) ? returned.then(undefined, (error) => this.#rethrowInTurn(attempt, error)) : returned;
    } catch (error) {
      return this.#rethrowInTurn(attempt, error);
    }
  }

  /** A failure cancels parallel work, so it is ordered among that work's calls, as the end of a child is. */
  #rethrowInTurn(attempt: Attempt, error: unknown): Promise<never> {
    const turn = attempt.waitingFor || attempt.hasEnded ? undefined : this.onChildEnd(attempt, HANDLER_KEY, true);
    if (!turn) throw error;
    return turn.then(() => Promise.reject(error));
  }

  /**
   * A nested run's calls belong to this run. Its input, requests and session are its handler's concern. One with
   * `record: true` keeps its own recorder, except in a replay, where that would let it make real calls.
   */
  createNestedInterceptor(
    runnableId: string,
    root: JournalNode,
    own?: Interceptor<Attempt>,
  ): Interceptor<Attempt> | undefined {
    if (own && !this.isReplaying) return undefined;
    const frame = currentFrame.getStore();
    if (!frame || frame.isInsideCall || frame.attempt.hasEnded) return undefined;
    numberNestedRun(root, runnableId, frame.attempt);
    const isReplaying = (): boolean => this.isReplaying;
    return {
      get isReplaying() {
        return isReplaying();
      },
      intercept: this.intercept.bind(this),
      runHandler: this.runHandler.bind(this),
      createNestedInterceptor: this.createNestedInterceptor.bind(this),
      onAttemptStart: this.onAttemptStart.bind(this),
      onContinue: (attempt) => this.onContinue?.(attempt),
      onChildEnd: this.onChildEnd.bind(this),
      onAttemptEnd: this.onAttemptEnd.bind(this),
    };
  }
}
