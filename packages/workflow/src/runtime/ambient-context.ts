import { createSharedStorage } from '@spanloom/sink/util';
import type { ExecutionContext } from './execution.ts';

/** The context of the innermost graph whose handler started the current asynchronous call. */
const ambientContext = createSharedStorage<ExecutionContext>('executionContext');

export function runInContext<T>(context: ExecutionContext, work: () => T): T {
  return ambientContext.getStorage().run(context, work);
}

/** A timer or a server that a handler created keeps that handler's context after the run has ended. */
export function getEnclosingContext(): ExecutionContext | undefined {
  const context = ambientContext.getStore();
  return context?.run.hasEnded ? undefined : context;
}
