import type { Outcome } from '@spanloom/semconv';
import type { Fields, SpanRef, SpanSpec, TelemetrySink } from '@spanloom/sink';
import type { ResultFields } from '../common/result.ts';
import type { Graph } from '../graph/graph.ts';
import type { ExecutionContext, ExecutionInfo, ExecutorDefinition } from './execution.ts';
import type { GraphResult } from './graph-run.ts';
import type { SessionStrategy } from './persistence.ts';

/** An executor that can also be the root of a run. It holds what differs between kinds of runnables. */
export interface RunnableDefinition<Context = ExecutionContext> {
  readonly executor: ExecutorDefinition & { readonly graph: Graph };
  /** The sink for runs that pass none. */
  readonly telemetry?: TelemetrySink | undefined;
  readonly session?: SessionStrategy | undefined;
  /** If absent, it has no span of its own. */
  readonly tracing?: RunnableTracing | undefined;
  /** Called each time that it runs, at the root of a run or nested in one. It must not throw. */
  createInvocation(context: Context): RunnableInvocation;
}

export interface RunnableInvocation {
  /** `state` is the session's, if this is a turn of one. */
  run(input: unknown, state: Map<string, unknown> | undefined): Promise<GraphResult>;
  /** Returns the state that the session keeps after a turn. `undefined` leaves the session unchanged. */
  getSessionState?(turn: EndedTurn): ReadonlyMap<string, unknown> | undefined;
  /** Returns further fields for the result of a run of which it is the root. */
  getResultFields?(): ResultFields;
  /** Returns the final fields of the runnable's span. */
  describeEnd?(outcome: Outcome, output: unknown): Fields;
}

export interface EndedTurn {
  /** The graph's last committed state. */
  readonly state: ReadonlyMap<string, unknown>;
  /** `false` if the turn failed or was aborted. */
  readonly isFinished: boolean;
  /** It was started through `session()`, and not by a run with a `sessionId`. */
  readonly isExplicitSession: boolean;
}

export interface RunnableTracing {
  /** Emits a span the first time that it is called with `sink`. `telemetry` is `sink`, possibly with a run's attributes. */
  emitBuildSpan?(sink: TelemetrySink, telemetry: TelemetrySink, parent: SpanRef | undefined): void;
  describeSession(sessionId: string): SpanSpec;
  /** A run outside a session also gets a session span. */
  readonly hasSessionSpanPerRun?: boolean;
  /** By default each turn of a session is its own trace, linked to the session's span. */
  readonly hasTracePerTurn?: boolean;
  readonly hasSessionEvents?: boolean;
  describeStart(input: unknown, run: ExecutionInfo['run'], isSessionTurn: boolean): SpanSpec;
  /** The names of the span's events. */
  readonly events: { readonly started?: string; readonly completed?: string; readonly failed: string };
}

/** How a runnable ended. */
export type RunOutcome =
  | { readonly outcome: 'completed'; readonly result: GraphResult }
  | { readonly outcome: 'no_output'; readonly result: GraphResult; readonly why: string }
  | { readonly outcome: 'paused'; readonly waitingFor: readonly string[] }
  | { readonly outcome: 'failed' | 'cancelled'; readonly error: unknown };
