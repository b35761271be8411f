import type { TelemetrySink } from '@spanloom/sink';
import type { PriceSource } from '@spanloom/sink/genai';
import { checkOption, checkOptions, getDefaultSink, is } from '@spanloom/sink/util';
import type { Telemetry } from 'ai';
import { subscribeToCalls } from './call-lifetime.ts';
import { CallScope, type StartEvent } from './call-scope.ts';
import type { PromptEvent } from './generation.ts';
import { MODEL_OPERATIONS, ModelCall } from './model-call.ts';
import { ObjectCall } from './object-call.ts';
import { OpenCalls, type Call } from './open-calls.ts';
import { TextCall } from './text-call.ts';

/** The options of {@link createTelemetryIntegration}. */
export interface TelemetryIntegrationOptions {
  /** Adds the cost of each model call to its span, such as `genaiPrices(calcPrice)`. */
  readonly prices?: PriceSource | undefined;
  /** The milliseconds that a stream may wait for its reader before its spans end as cancelled. Default: 30,000. */
  readonly idleTimeout?: number | undefined;
}

const DEFAULT_IDLE_TIMEOUT_MS = 30_000;

/** `registerTelemetry` has no inverse, so a module that is loaded twice registers two integrations for one sink. */
const lastCallIds = new WeakMap<TelemetrySink, string>();

/**
 * Creates an AI SDK integration that records `generateText`, `streamText`, `embed`, `rerank` and the other AI SDK calls
 * in `telemetry`, under the active span. Pass it to `registerTelemetry`, or to one call's `telemetry.integrations`.
 *
 * @param telemetry A sink, such as the result of `createTelemetry`. With `undefined`, each call uses the default
 * telemetry, if there is one.
 * @example registerTelemetry(createTelemetryIntegration(createTelemetry({ serviceName: 'shop' })));
 * @throws `invalid_option` for an invalid sink, or an unknown or invalid option.
 */
export function createTelemetryIntegration(
  telemetry: TelemetrySink | undefined,
  options: TelemetryIntegrationOptions = {},
): Telemetry {
  const sinkRule = is.withMethod('start', 'a telemetry sink, such as the result of createTelemetry()');
  checkOption('createTelemetryIntegration', 'telemetry', telemetry, sinkRule);
  checkOptions('createTelemetryIntegration', options, { prices: is.function, idleTimeout: is.duration() });
  const { prices, idleTimeout = DEFAULT_IDLE_TIMEOUT_MS } = options;
  const calls = new OpenCalls(idleTimeout);
  subscribeToCalls();

  // The AI SDK copies and filters an event for each hook that exists, which costs more than a span. So these are few.
  return {
    onStart(event) {
      const sink = telemetry ?? getDefaultSink();
      if (!sink || lastCallIds.get(sink) === event.callId) return;
      lastCallIds.set(sink, event.callId);
      calls.add(event.callId, startCall(new CallScope(sink, prices, event), event));
    },
    executeLanguageModelCall: (event) =>
      calls.get(event.callId, TextCall)?.callModel(event as PromptEvent, event.execute) ?? event.execute(),
    executeTool: ({ callId, toolCall, execute }) =>
      (toolCall && calls.get(callId, TextCall)?.tools.execute(toolCall, execute)) ?? execute(),
    onToolExecutionEnd({ callId, toolCall, toolOutput }) {
      if (toolOutput.type === 'tool-result')
        calls.get(callId, TextCall)?.tools.recordOutput(toolCall.toolCallId, toolOutput.output);
    },
    onStepEnd: (step) => calls.get(step.callId, TextCall)?.endStep(step),
    onObjectStepStart: ({ callId }) => calls.get(callId, ObjectCall)?.startStep(),
    onObjectStepEnd: (step) => calls.get(step.callId, ObjectCall)?.endStep(step),
    onEmbedStart: ({ callId, values }) => calls.get(callId, ModelCall)?.startRequest(values),
    onEmbedEnd: ({ callId, embeddings, usage }) =>
      calls.get(callId, ModelCall)?.addEmbeddings(embeddings, usage.tokens),
    onRerankStart: ({ callId }) => calls.get(callId, ModelCall)?.startRequest(),
    onEnd: (event) => calls.complete(event),
    onAbort: ({ callId, reason }) => calls.abort(callId, reason),
    onError(event) {
      const { callId, error } = event as { callId: string; error: unknown };
      calls.fail(callId, error);
    },
  };
}

/** The event's type follows from its `operationId`. Other packages' agents have ids of their own, and generate text. */
function startCall(scope: CallScope, event: StartEvent): Call {
  if (MODEL_OPERATIONS.has(event.operationId)) return new ModelCall(scope, event);
  return event.operationId.endsWith('Object')
    ? new ObjectCall(scope, event as never)
    : new TextCall(scope, event as never);
}
