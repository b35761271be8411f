import { Attr } from '@spanloom/semconv';
import { guard, type Attributes, type ContentPolicy, type TelemetrySink } from '@spanloom/sink';
import { copyReadableAttributes } from '../common/attributes.ts';
import { waitIfTerminating } from '../common/event-loop.ts';
import { copyData } from '../common/plain-data.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { LateResults } from './late-results.ts';
import { toRunEvent, type EventDetail, type EventListener } from '../common/events.ts';
import type { RunContext, RunSettings } from '../common/options.ts';
import type { PathNode } from '../common/path.ts';
import { CancellationScope, GRACE_PERIOD_MS } from './cancellation-scope.ts';
import type { Persistence } from './persistence.ts';
import { RequestRegistry } from './request-registry.ts';

export interface RunInit {
  readonly runId: string;
  readonly settings: RunSettings;
  readonly persistence?: Persistence | undefined;
  /** Present if the run is streamed. */
  readonly listener?: EventListener | undefined;
  /** Intercepts the run's spans, so that a distributed driver can continue them in another process. */
  readonly wrapTelemetry?: ((telemetry: TelemetrySink) => TelemetrySink) | undefined;
}

/** The state that all graphs and executions of one run share. */
export class Run {
  readonly id: string;
  readonly sessionId: string | undefined;
  readonly userId: string | undefined;
  readonly sharedSession: boolean | undefined;
  readonly content: ContentPolicy | undefined;
  readonly context: RunContext;
  /** The application's sink, guarded. */
  readonly sink: TelemetrySink | undefined;
  /** `sink`, adding the run's attributes to every span. */
  readonly telemetry: TelemetrySink | undefined;
  readonly persistence: Persistence | undefined;
  /** Present if the run is streamed. */
  readonly emit: ((path: PathNode, event: EventDetail) => void) | undefined;
  readonly scope: CancellationScope = new CancellationScope();
  /** `scope` was aborted by `halt`, and not by the caller's signal. */
  isHalted = false;
  /** It has started an effect or a child. */
  hasStartedEffect = false;
  /** The error with which its own session refused it a turn. */
  sessionRejection: unknown;
  hasEnded = false;
  #lateResults: LateResults | undefined;
  #requests: RequestRegistry | undefined;

  constructor({ runId, settings, persistence, listener, wrapTelemetry }: RunInit) {
    this.id = runId;
    this.sessionId = settings.sessionId;
    this.userId = settings.userId;
    this.context = settings.context ?? ({} as RunContext);
    this.sharedSession = settings.sharedSession;
    this.content = settings.content;
    this.sink = settings.telemetry && guard(settings.telemetry);
    const telemetry = this.sink && addRunAttributes(this.sink, settings);
    this.telemetry = telemetry && wrapTelemetry ? wrapTelemetry(telemetry) : telemetry;
    this.persistence = persistence;
    this.#lateResults = persistence?.lateResults;
    this.emit = listener && ((node, event) => listener(toRunEvent(node, event)));
  }

  get requests(): RequestRegistry {
    return (this.#requests ??= new RequestRegistry(this.id));
  }

  get lateResults(): LateResults {
    return (this.#lateResults ??= new LateResults());
  }

  findLateResult(node: JournalNode, name: string): Promise<unknown> | undefined {
    return this.#lateResults?.find(node, name);
  }

  copyValue<T>(value: T): T {
    return copyData(value, this.persistence?.journal.buffer!.codec);
  }

  /** Returns a promise to await before anything that may have an effect, if there is a reason to wait. */
  prepareEffect(): Promise<void> | undefined {
    return waitIfTerminating() ?? this.persistence?.prepareEffect();
  }

  /** Fails the run with an error that no handler can catch. */
  halt(error: unknown): void {
    if (this.scope.aborted) return;
    this.isHalted = true;
    this.scope.abort(error, GRACE_PERIOD_MS);
  }
}

export function addRunAttributes(sink: TelemetrySink, { sessionId, userId, attributes }: RunSettings): TelemetrySink {
  if (sessionId === undefined && userId === undefined && attributes === undefined) return sink;
  const shared: Attributes = {
    ...copyReadableAttributes(attributes),
    ...(sessionId !== undefined && { [Attr.sessionId]: sessionId }),
    ...(userId !== undefined && { [Attr.userId]: userId }),
  };
  return { start: (spec) => sink.start({ ...spec, attributes: { ...shared, ...spec.attributes }, shared }) };
}
