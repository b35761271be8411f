// The extension interface, on which `@spanloom/agent` is built. docs/architecture.md describes it.
export { HandlerContext } from './api/context.ts';
export { EngineAttempt, EngineContext } from './api/engine-context.ts';
export { createExecutorFactory } from './api/executor.ts';
export { defineExecutor, defineRunnable, OPTION_RULES } from './api/extension.ts';
export { getStoredSession } from './api/session-access.ts';
export { unwrapRunError } from './common/errors.ts';
export { sendAll } from './common/messages.ts';
export { validateInput } from './common/schema.ts';
export { buildGraph } from './graph/build-graph.ts';
export type { Graph } from './graph/graph.ts';
export { defineLocalKey, defineRecordKey, type LocalKey } from './journal/record-key.ts';
export type { SessionAttachments } from './persistence/session-attachments.ts';
export { getDefinition, type ExecutorDefinition, type ExecutorTracing } from './runtime/execution.ts';
export type { GraphResult } from './runtime/graph-run.ts';
export type { SessionStrategy } from './runtime/persistence.ts';
export type { ChildCall } from './runtime/run-child.ts';
export type { RunnableInvocation, RunnableTracing } from './runtime/runnable.ts';
