import { DeliveryStatus } from '@spanloom/semconv';
import type { RunOutcome } from '../trace/types.ts';
import { quote, quoteAll, toSentence } from './phrases.ts';
import type { Scope } from './scope.ts';
import type { Edge, Graph, Step, StepState } from './types.ts';

const { delivered, buffered, exception } = DeliveryStatus;

const JOIN_OVERRUN = 'join_overrun';
const MAX_CAUSES = 4;
const MISSING_SPAN_REASON = 'The trace lacks part of this run, in which it may have run.';

export interface GraphFacts {
  /** The outcome of this graph, and of the outermost run. */
  outcome: RunOutcome;
  runOutcome: RunOutcome;
  /** The id of the step that contains this graph, if it is nested. */
  container: string | undefined;
  start: string | undefined;
  scope: Scope;
}

const INTERRUPTED_PHRASES: Partial<Record<StepState, string>> = {
  failed: 'failed',
  paused: 'is paused, waiting for an answer',
  cancelled: 'was cancelled',
  running: 'has not ended',
  interrupted: 'never ended',
};

const hasRun = (step: Step): boolean => step.spanIds.length > 0;

const isBufferedAtJoin = ({ kind, statuses }: Edge): boolean =>
  kind === 'join' && Boolean(statuses[buffered] ?? statuses[exception]);

const countMessages = ({ statuses }: Edge): number => Object.values(statuses).reduce((sum, count) => sum + count, 0);

/** Sets `why` on each step that has no span. */
export function explainSkippedSteps(graph: Graph, facts: GraphFacts): void {
  if (!graph.steps.every(hasRun)) new SkipExplainer(graph, facts).explain();
}

class SkipExplainer {
  readonly #facts: GraphFacts;
  readonly #steps: ReadonlyMap<string, Step>;
  readonly #incoming: ReadonlyMap<string, Edge[]>;
  readonly #outgoing: ReadonlyMap<string, Edge[]>;
  /** The graph stopped with messages still unrouted or queued, or has not stopped yet. */
  readonly #endedEarly: boolean;
  /** The root cause for each skipped step: what stopped the nearest upstream message. */
  readonly #causes = new Map<string, string>();
  /** A clause that says how the graph ended. */
  readonly #ending: string;

  constructor({ steps, edges }: Graph, facts: GraphFacts) {
    this.#facts = facts;
    this.#steps = new Map(steps.map((step) => [step.id, step]));
    this.#incoming = Map.groupBy(edges, (edge) => edge.target);
    this.#outgoing = Map.groupBy(edges, (edge) => edge.source);
    this.#endedEarly = ['failed', 'cancelled', 'unfinished'].includes(facts.outcome);
    this.#ending = describeEnding(steps, facts);
  }

  explain(): void {
    const skipped = [...this.#steps.values()].filter((step) => !hasRun(step));
    this.#markUnknown(skipped.filter((step) => this.#hasLostSpan(step)));
    const direct = skipped.filter((step) => !step.why && !this.#isWaitingAtJoin(step));
    this.#propagate(direct.flatMap((step) => this.#setCause(step, this.#describeDirectCause(step))));
    for (const step of skipped.filter((each) => !each.why && this.#isWaitingAtJoin(each)))
      this.#propagate(this.#setCause(step, this.#describeJoinCause(step.id)));
    for (const step of skipped) step.why ??= 'No step that ran leads to it.';
  }

  #getIncoming({ id }: Step): Edge[] {
    return this.#incoming.get(id) ?? [];
  }

  #getSource({ source }: Edge): Step {
    return this.#steps.get(source)!;
  }

  #isWaitingAtJoin(step: Step): boolean {
    return this.#getIncoming(step).some(isBufferedAtJoin);
  }

  /** True for a step without a span that the rest of the trace shows to have run. */
  #hasLostSpan(step: Step): boolean {
    const { outcome, start, scope } = this.#facts;
    if (outcome === 'unfinished') return false;
    if (step.id === start) return scope.steps.size > 0 || !this.#endedEarly || scope.runs[0]?.resumed === true;
    return !this.#endedEarly && this.#getIncoming(step).some((edge) => edge.statuses[delivered]);
  }

  /** Marks `queue` and the steps after it, unless a span shows what stopped the message. */
  #markUnknown(queue: Step[]): void {
    for (const step of queue) Object.assign(step, { state: 'unknown', why: MISSING_SPAN_REASON });
    for (const { id } of queue) {
      for (const edge of this.#outgoing.get(id) ?? []) {
        const next = this.#steps.get(edge.target)!;
        if (hasRun(next) || next.why || (edge.causes.length > 0 && !edge.statuses[delivered])) continue;
        queue.push(Object.assign(next, { state: 'unknown', why: MISSING_SPAN_REASON }));
      }
    }
  }

  #setCause(step: Step, cause: string | undefined): Step[] {
    if (cause === undefined) return [];
    this.#causes.set(step.id, cause);
    step.why = toSentence(cause);
    return [step];
  }

  #propagate(queue: Step[]): void {
    for (const { id, blockedBy = id } of queue) {
      for (const { target } of this.#outgoing.get(id) ?? []) {
        const next = this.#steps.get(target)!;
        if (hasRun(next) || next.why || this.#isWaitingAtJoin(next)) continue;
        const cause = this.#causes.get(id)!;
        this.#causes.set(target, cause);
        next.why = toSentence(`it comes after ${quote(id)}, which did not run: ${cause}`);
        next.blockedBy = blockedBy;
        queue.push(next);
      }
    }
  }

  /** Returns `undefined` if no step that ran leads to `step`. */
  #describeDirectCause(step: Step): string | undefined {
    const active = this.#getIncoming(step).filter((edge) => hasRun(this.#getSource(edge)) || countMessages(edge) > 0);
    if (active.length === 0) return step.id === this.#facts.start ? this.#ending : undefined;
    const reached = active.find((edge) => edge.statuses[delivered]);
    if (reached) return `the message from ${quote(reached.source)} reached ${quote(step.id)}, but ${this.#ending}`;
    // A failure ends the run, whatever the other edges would have done later.
    const afterFailure = active.filter((edge) => this.#getSource(edge).state === 'failed');
    const causes = [...afterFailure, ...active].flatMap((edge) => [
      ...edge.causes,
      ...this.#describeSource(edge, afterFailure.length > 0).map(
        (phrase) => `the step ${quote(edge.source)} ${phrase}`,
      ),
    ]);
    return [...new Set(causes)].slice(0, MAX_CAUSES).join('; ');
  }

  /** Returns predicates for the executions of an edge's source that sent no message over it. */
  #describeSource(edge: Edge, isFailureStated = false): string[] {
    const { outcome, runOutcome, scope } = this.#facts;
    const { id, state } = this.#getSource(edge);
    const spans = scope.steps.get(id) ?? [];
    const phrases = spans.some((span) => span.sentNothing) ? ['returned nothing'] : [];
    const hasOtherCause = phrases.length + edge.causes.length > 0;

    const interruption = INTERRUPTED_PHRASES[state];
    const wasHandled = runOutcome === 'completed' || runOutcome === 'no_output';
    if (interruption && !(wasHandled && hasOtherCause))
      return [
        ...phrases,
        state === 'cancelled' && outcome === 'failed' ? `was cancelled when ${this.#ending}` : interruption,
      ];

    // The engine marks a step that sent nothing, so any other step that completed sent a message.
    const recordsSilence = scope.runs.some((run) => run.definitionHash);
    const sendCount = scope.sendCounts.get(id) ?? (recordsSilence && !hasOtherCause ? 1 : 0);
    if (sendCount > countMessages(edge) && this.#endedEarly && !(wasHandled && hasOtherCause))
      return isFailureStated ? phrases : [...phrases, `finished, but ${this.#ending}`];
    if (hasOtherCause) return phrases;
    return [
      sendCount > 0
        ? 'sent a message, but the trace does not say where it went'
        : 'ran, but the trace has no message from it',
    ];
  }

  #describeJoinCause(id: string): string {
    const inputs = this.#incoming.get(id)!.filter((edge) => edge.kind === 'join');
    const join = `the join before ${quote(id)}`;
    const overrun = inputs.find((edge) => edge.error === JOIN_OVERRUN);
    if (overrun) return `${join} failed, because ${quote(overrun.source)} sent a second message before it fired`;
    const bufferedClause = `${join} had ${quoteAll(inputs.filter(isBufferedAtJoin).map((edge) => edge.source))}`;
    const missing = inputs.filter((edge) => !isBufferedAtJoin(edge));
    const hasJoinFailed = inputs.some((edge) => edge.statuses[exception]);
    const [first, ...others] = hasJoinFailed ? missing.filter((edge) => !edge.optional) : this.#findBlockers(missing);
    if (!first) return `${bufferedClause}, but ${hasJoinFailed ? 'it failed' : this.#ending}`;

    const isWaiting = this.#facts.outcome === 'paused' || this.#facts.outcome === 'unfinished';
    const verb = hasJoinFailed ? 'but failed for lack of' : isWaiting ? 'and is waiting for' : 'and waited for';
    const awaited = quoteAll([first, ...others].map((edge) => edge.source));
    const clause = `${bufferedClause} ${verb} ${awaited}, ${others.length > 0 ? `of which ${quote(first.source)}` : 'which'}`;
    const source = this.#getSource(first);
    if (source.state === 'unknown') return `${clause} has no span in the trace`;
    if (!hasRun(source))
      return `${clause} did not run${this.#causes.has(source.id) ? `: ${this.#causes.get(source.id)}` : ''}`;
    return `${clause} ${this.#describeSource(first).at(-1) ?? `sent it nothing: ${first.causes[0]}`}`;
  }

  /** Returns those of a waiting join's `missing` inputs that best explain the wait. */
  #findBlockers(missing: Edge[]): Edge[] {
    // A failure ends the run before the other messages of its superstep are routed, so their senders are not the cause.
    const failed = missing.filter((edge) => this.#getSource(edge).state === 'failed');
    if (failed.length > 0) return failed;
    // An optional source blocks a join only while it may still send.
    const certain = missing.filter((edge) => !edge.optional || this.#getSource(edge).state in INTERRUPTED_PHRASES);
    return certain.length > 0 ? certain : missing;
  }
}

function describeEnding(steps: readonly Step[], { outcome, container }: GraphFacts): string {
  const subject = container === undefined ? 'the run' : quote(container);
  const formatLocation = (state: StepState): string => {
    const ids = steps.filter((step) => step.state === state).map((step) => step.id);
    return ids.length > 0 ? ` at ${quoteAll(ids)}` : '';
  };
  if (outcome === 'failed') return `${subject} failed${formatLocation('failed') || ' first'}`;
  if (outcome === 'paused') return `${subject} is paused${formatLocation('paused')}`;
  if (outcome === 'cancelled') return `${subject} was cancelled first`;
  if (outcome === 'unfinished') return `${subject} is still in progress, or its process was killed`;
  return 'the trace has no span for it';
}
