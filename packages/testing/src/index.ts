export { storeConformance, type ConformanceCase, type OpenStore } from './conformance/store-conformance.ts';
export { outline, type OutlinedSpan } from './outline.ts';
export { recordingSink, type RecordedEvent, type RecordedSpan, type RecordingSink } from './recording-sink.ts';
export { calls, says, scriptedModel } from './scripted-model.ts';
export type { ModelCall, ScriptedModel, ScriptedModelOptions, ScriptedReply, ScriptedTurn } from './scripted-model.ts';
