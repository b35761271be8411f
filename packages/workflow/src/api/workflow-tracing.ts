import { Attr, Operation, SpanEvent } from '@spanloom/semconv';
import { errorFields, guard, type Attributes, type Span, type SpanRef, type TelemetrySink } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import { computeSignature, serializeGraph } from '../graph/definition-json.ts';
import type { Graph } from '../graph/graph.ts';
import { toContent } from '../runtime/message-fields.ts';
import type { RunnableTracing } from '../runtime/runnable.ts';

export interface WorkflowMetadata {
  readonly name: string;
  readonly description: string | undefined;
}

function getNameAttributes(id: string, { name, description }: WorkflowMetadata): Attributes {
  return {
    [Attr.workflowId]: id,
    [Attr.workflowName]: name,
    ...(description !== undefined && { [Attr.workflowDescription]: description }),
  };
}

function startBuildSpan(
  telemetry: TelemetrySink,
  attributes: Attributes,
  { name, description }: WorkflowMetadata,
  parent?: SpanRef,
): Span {
  const span = telemetry.start({
    operation: Operation.workflowBuild,
    parent,
    attributes: {
      ...attributes,
      [Attr.builderName]: name,
      ...(description !== undefined && { [Attr.builderDescription]: description }),
    },
  });
  span.event(SpanEvent.buildStarted);
  return span;
}

export function emitFailedBuildSpan(
  telemetry: TelemetrySink,
  id: string,
  metadata: WorkflowMetadata,
  error: unknown,
): void {
  const span = startBuildSpan(guard(telemetry), getNameAttributes(id, metadata), metadata);
  span.event(SpanEvent.buildError, errorFields(error, SpanEvent.buildError));
  span.end({ error });
}

export function createWorkflowTracing(graph: Graph, metadata: WorkflowMetadata): RunnableTracing {
  const sinksWithBuildSpan = new WeakSet<TelemetrySink>();
  let definition: string | undefined;
  let attributes: Attributes | undefined;
  const getDefinition = (): string => (definition ??= serializeGraph(graph, metadata));
  const getAttributes = (): Attributes =>
    (attributes ??= {
      ...getNameAttributes(graph.id, metadata),
      [Attr.workflowSignature]: computeSignature(graph),
      [Attr.workflowDefinitionHash]: hashText(getDefinition(), 16),
    });

  return {
    emitBuildSpan(sink, telemetry, parent) {
      if (sinksWithBuildSpan.has(sink)) return;
      sinksWithBuildSpan.add(sink);
      const span = startBuildSpan(telemetry, getAttributes(), metadata, parent);
      span.event(SpanEvent.buildValidated);
      span.set({ attributes: { [Attr.workflowDefinition]: getDefinition() } });
      span.event(SpanEvent.buildCompleted);
      span.end();
    },
    describeSession: () => ({ operation: Operation.workflowSession, attributes: getAttributes() }),
    hasSessionEvents: true,
    describeStart: (input, _run, isSessionTurn) => ({
      operation: isSessionTurn ? Operation.workflowInvoke : Operation.workflowRun,
      attributes: getAttributes(),
      content: toContent(Attr.workflowInput, input),
    }),
    events: {
      started: SpanEvent.workflowStarted,
      completed: SpanEvent.workflowCompleted,
      failed: SpanEvent.workflowError,
    },
  };
}
