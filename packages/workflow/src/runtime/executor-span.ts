import { Attr, Operation, UNKNOWN_TARGET } from '@spanloom/semconv';
import type { Span, SpanRef, SpanSpec, TelemetrySink } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import { unwrapRunError } from '../common/errors.ts';
import { getPayload } from '../common/messages.ts';
import { UNKNOWN_TARGET_ID } from '../routing/scheduler-state.ts';
import type { Execution, ExecutionResult } from './execution.ts';
import { getMessageType, getPayloadType, toContent } from './message-fields.ts';

export function startExecutorSpan(telemetry: TelemetrySink, execution: Execution): Span | undefined {
  const { id, definition, message, context, group, parent, task, graphRun } = execution;
  if (definition.tracing) {
    const spec = definition.tracing.describeStart(execution);
    return spec && telemetry.start(spec);
  }
  const spec = {
    operation: Operation.executorProcess,
    target: id,
    parent: execution.parentSpan,
    links: parent || graphRun.graph.firstMatch ? undefined : task.links,
    newTrace: group?.newTrace,
    attributes: {
      [Attr.workflowId]: context.workflowId,
      [Attr.executorId]: id,
      [Attr.executorType]: definition.type,
      [Attr.executorImplementationId]: definition.implementation ?? id,
      [Attr.messageType]: getMessageType(message),
      [Attr.messagePayloadType]: getPayloadType(message),
      [Attr.step]: execution.stepNumber,
    },
    content: toContent(Attr.executorInput, message),
  };
  return telemetry.start(execution.itemIndex === undefined ? spec : addItemAttributes(spec, execution));
}

/** An item that is its own trace gets a new one on each resume, so it also has an id that all of them share. */
function addItemAttributes(spec: SpanSpec, { itemIndex, group, run, journal }: Execution): SpanSpec {
  const itemId = group?.newTrace ? hashText(JSON.stringify([run.id, journal.path]), 16) : undefined;
  return { ...spec, attributes: { ...spec.attributes, [Attr.itemIndex]: itemIndex, [Attr.itemId]: itemId } };
}

export function endExecutorSpan(span: Span, { definition, parent, group }: Execution, result: ExecutionResult): void {
  const { tracing } = definition;
  if (result.outcome === 'failed') {
    const error = unwrapRunError(result.error);
    if (tracing?.describeError) span.set(tracing.describeError(error));
    return span.end({ error });
  }
  if (result.outcome === 'completed') {
    const { messages } = result;
    const output = messages.length > 1 ? messages.map(getPayload) : getPayload(messages[0]);
    const fields = tracing ? tracing.describeOutput?.(output) : { content: toContent(Attr.executorOutput, output) };
    if (fields) span.set(fields);
    const isTask = !parent && !group;
    if (messages.length === 0 && isTask) span.set({ attributes: { [Attr.executorSentNothing]: true } });
  } else {
    span.set({ attributes: { [Attr.outcome]: result.outcome } });
  }
  span.end();
}

/** Emits a `message.send` span. `requestedId` is the target as the handler gave it, which is content if it is unknown. */
export function emitSendSpan(
  { run, id, span: parent }: { run: Execution['run']; id: string; span: Span },
  message: unknown,
  target: string | undefined,
  requestedId: string | undefined,
): SpanRef {
  const span = run.telemetry!.start({
    operation: Operation.messageSend,
    kind: 'producer',
    parent: parent.ref,
    attributes: { [Attr.messageType]: getMessageType(message), [Attr.messageSourceId]: id },
    content: toContent(Attr.messageContent, message),
  });
  if (target !== undefined) {
    const shownId = target || UNKNOWN_TARGET;
    span.set({
      attributes: { [Attr.messageTargetId]: shownId, [Attr.messageDestinationId]: shownId },
      content: target === UNKNOWN_TARGET_ID ? toContent(Attr.requestedTargetId, requestedId) : undefined,
    });
  }
  span.end();
  return span.ref;
}
