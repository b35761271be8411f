import { flushBeforeTermination, requestExtraLoopTurn, type SpanRouter } from '@spanloom/otel/pipeline';
import { markTerminating } from '@spanloom/sink/util';

const routers = new Set<SpanRouter>();
let handlers: SignalHandler[] = [];

/** Flushes `router` before a signal terminates the process, until it is shut down. The application's listeners come first. */
export function flushOnSignals(router: SpanRouter): void {
  if (routers.size === 0) {
    handlers = getFatalSignals().map((signal) => new SignalHandler(signal));
    process.on('removeListener', onListenerRemoved);
    requestExtraLoopTurn();
  }
  routers.add(router);
  router.shutdownHooks.push(async () => {
    for (const handler of handlers) await handler.yielding;
    routers.delete(router);
    if (routers.size > 0) return;
    process.off('removeListener', onListenerRemoved);
    for (const { signal, listener } of handlers) process.off(signal, listener);
  });
}

function getFatalSignals(): NodeJS.Signals[] {
  // A listener runs only on the event loop, so with one, Ctrl-C at a terminal could not stop a busy loop.
  const isInteractive = process.getBuiltinModule('node:tty').isatty(0);
  return isInteractive ? ['SIGTERM', 'SIGHUP'] : ['SIGTERM', 'SIGHUP', 'SIGINT'];
}

function onListenerRemoved(event: string | symbol, listener: unknown): void {
  handlers.find(({ signal }) => signal === event)?.onListenerRemoved(listener);
}

/** Spanloom's listener for one signal whose default action terminates the process. */
class SignalHandler {
  readonly signal: NodeJS.Signals;
  /** Pending while the application's listeners handle the signal, and for one more turn of the event loop. */
  yielding: Promise<void> | undefined;
  /** Another listener was removed in this tick. A `once` listener that runs before Spanloom's is removed before it runs. */
  #wasListenerJustRemoved = false;

  constructor(signal: NodeJS.Signals) {
    this.signal = signal;
    process.prependListener(signal, this.listener);
  }

  readonly listener = (): void => {
    if (this.#wasListenerJustRemoved || process.listenerCount(this.signal) > 1) {
      this.yielding = this.#yieldToApplication();
      return;
    }
    // An asynchronous flush lets the runs continue, and they must not start effects that no trace or store will show.
    markTerminating();
    // If the application exits during that flush, the process must still end with the signal.
    process.off(this.signal, this.listener).once('exit', this.#raiseSignal);
    void flushBeforeTermination([...routers]).then(this.#raiseSignal);
  };

  onListenerRemoved(listener: unknown): void {
    if (listener === this.listener) return;
    this.#wasListenerJustRemoved = true;
    process.nextTick(() => (this.#wasListenerJustRemoved = false));
    // Without a listener, a signal that is raised now would terminate the process before any flush. Node starts to catch a
    // signal on `newListener`, so announcing the listener that `#yieldToApplication` is about to add defers the signal to it.
    if (this.yielding && process.listenerCount(this.signal) === 0)
      (process as NodeJS.EventEmitter).emit('newListener', this.signal, this.listener);
  }

  readonly #raiseSignal = (): void => {
    // Windows delivers SIGHUP when the console closes, but cannot send it.
    const signal = process.platform === 'win32' ? 'SIGTERM' : this.signal;
    process.off('exit', this.#raiseSignal).kill(process.pid, signal);
  };

  /** The application's listeners decide what happens. If they raise the signal again, `listener` receives it. */
  async #yieldToApplication(): Promise<void> {
    const { signal, listener } = this;
    for (const router of routers) for (const queue of router.queues) queue.flushNow();
    requestExtraLoopTurn();
    // Libraries count the listeners to learn whether the application handles the signal, so Spanloom's must not be listed.
    if (process.listenerCount(signal) > 1) process.off(signal, listener);
    await new Promise(setImmediate);
    if (!process.listeners(signal).includes(listener)) process.prependListener(signal, listener);
    await new Promise(setImmediate);
    this.yielding = undefined;
  }
}
