// For packages that run the engine under an external scheduler. It may change in any minor version.
export { toPlainJson } from './common/attributes.ts';
export { suppressAbortRejection } from './common/errors.ts';
export { runJob } from './distributed/job.ts';
export { runOrchestration } from './distributed/orchestration.ts';
export { checkPayloadSize, measureBytes } from './distributed/payload-size.ts';
export type * from './distributed/protocol.ts';
export { decodeStop } from './distributed/run-stop.ts';
export { deserializeError } from './distributed/serialized-error.ts';
export { saveCancelledTurns } from './distributed/sessions.ts';
export type * from './distributed/worker-context.ts';
export { loadCodec, type Codec } from './journal/codec.ts';
