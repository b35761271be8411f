// The process's one pair of `beforeExit` and `exit` listeners, which every telemetry and `destinationProcessor` share.
import { errorType } from '@spanloom/sink';
import { logWarning } from '@spanloom/sink/util';
import type { SpanRouter } from './span-router.ts';

/** The total time that flushes may delay the exit. With `MIN_FINAL_TIMEOUT_MS`, the delay stays under three seconds. */
const EXIT_TIMEOUT_MS = 2_400;
/** The minimum timeout of the final export, after an unresponsive destination has consumed `EXIT_TIMEOUT_MS`. */
const MIN_FINAL_TIMEOUT_MS = 300;
const POLL_INTERVAL_MS = 2;

const AT_ABRUPT_EXIT = "at exit (await telemetry.shutdown(), or the provider's shutdown(), first)";

const registeredRouters = new Set<SpanRouter>();
let remainingTimeoutMs = EXIT_TIMEOUT_MS;
let activeFlushCount = 0;
let needsExtraLoopTurn = false;
let hasExitListenerRun = false;

/** Flushes `router` when the event loop becomes empty and when the process exits, until the router is shut down. */
export function flushOnExit(router: SpanRouter): void {
  if (registeredRouters.size === 0) {
    remainingTimeoutMs = EXIT_TIMEOUT_MS;
    process.prependListener('beforeExit', onBeforeExit).on('exit', onExit);
  }
  registeredRouters.add(router);
  // A trace that ends in a later `exit` listener is sent immediately.
  router.onTraceEnd = () => hasExitListenerRun && onExit();
  router.shutdownHooks.push(() => {
    registeredRouters.delete(router);
    if (registeredRouters.size === 0) process.off('beforeExit', onBeforeExit).off('exit', onExit);
  });
}

/** Keeps the event loop alive for one more turn when it next becomes empty, so that a pending signal is delivered. */
export function requestExtraLoopTurn(): void {
  needsExtraLoopTurn = true;
}

/** Ends the open spans of `routers` and flushes them within the exit timeout, before a fatal signal is raised again. */
export async function flushBeforeTermination(routers: readonly SpanRouter[]): Promise<void> {
  for (const router of routers) router.endOpenSpans();
  // A blocking flush is preferred, because the application then runs no further, but not every transport supports it.
  if (routers.some(({ queues }) => queues.some(({ transport }) => !transport.flushSync))) await flushAsync(routers);
  flushSync(routers);
}

function onBeforeExit(): void {
  if (needsExtraLoopTurn) setImmediate(() => {});
  needsExtraLoopTurn = false;
  // Another listener may still end the open spans normally.
  if (process.listenerCount('beforeExit') === 1) for (const router of registeredRouters) router.endOpenSpans();
  // Flushing an idle router would export its metrics, and so restart the event loop, forever.
  const routers = [...registeredRouters].filter(
    (router) => takeHasNewData(router) || router.queues.some((queue) => queue.pendingCount > 0),
  );
  if (routers.length > 0 && remainingTimeoutMs > 0) void flushAsync(routers);
}

function onExit(): void {
  hasExitListenerRun = false;
  flushSync([...registeredRouters]);
  hasExitListenerRun = true;
}

function takeHasNewData(router: SpanRouter): boolean {
  const { hasNewData } = router;
  router.hasNewData = false;
  return hasNewData;
}

async function flushAsync(routers: readonly SpanRouter[]): Promise<void> {
  const deadline = performance.now() + remainingTimeoutMs;
  activeFlushCount++;
  const stalledQueues = (await Promise.all(routers.map((router) => router.flushExporters(deadline)))).flat();
  activeFlushCount--;
  remainingTimeoutMs = stalledQueues.length === 0 ? deadline - performance.now() : 0;
  // A request that is still connecting would keep the process alive.
  for (const queue of stalledQueues) queue.abort('at exit');
}

/** Flushes while blocking the event loop, and counts what remains as dropped. */
function flushSync(routers: readonly SpanRouter[]): void {
  const startedAt = performance.now();
  const deadline = startedAt + Math.max(remainingTimeoutMs, MIN_FINAL_TIMEOUT_MS);
  try {
    for (const router of routers) {
      router.endOpenSpans();
      if (!takeHasNewData(router) && activeFlushCount === 0) continue;
      for (const exporter of router.exporters) exporter.metricSource?.collectSync();
    }
    const queues = routers.flatMap((router) => router.queues);
    while (queues.filter((queue) => queue.flushSync(deadline)).length > 0 && performance.now() < deadline) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_INTERVAL_MS);
    }
    for (const queue of queues) queue.abort(queue.transport.flushSync ? 'at exit' : AT_ABRUPT_EXIT);
  } catch (error) {
    // An exception in an `exit` listener would change the exit code.
    logWarning(`the final export failed (${errorType(error)}), so spans may be missing.`);
  }
  remainingTimeoutMs -= performance.now() - startedAt;
}
