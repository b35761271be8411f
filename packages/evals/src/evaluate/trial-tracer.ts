import { Attr } from '@spanloom/semconv';
import { errorType, type Attributes, type Score, type ScoreTarget, type TelemetrySink } from '@spanloom/sink';
import { logWarning } from '@spanloom/sink/util';
import type { CaseId } from '../cases/case.ts';

interface ScoringSink extends TelemetrySink {
  score?(target: ScoreTarget, score: Score): void;
}

/** Gives each trial of one evaluation a trace of its own, and adds the scores to it. */
export class TrialTracer {
  /** The sink for the runs of the trials. */
  readonly sink: TelemetrySink;
  readonly #sink: ScoringSink;
  readonly #evaluationId = crypto.randomUUID();
  #hasWarned = false;

  constructor(sink: ScoringSink) {
    this.#sink = sink;
    this.sink = {
      // Otherwise all trials would join the trace of the span that encloses `evaluate`.
      start: (spec) =>
        sink.start(
          !spec.parent && spec.shared?.[Attr.evalId] === this.#evaluationId ? { ...spec, newTrace: true } : spec,
        ),
    };
  }

  getAttributes(caseId: CaseId, trial: number): Attributes {
    return { [Attr.evalId]: this.#evaluationId, [Attr.evalCaseId]: String(caseId), [Attr.evalTrial]: trial };
  }

  /** Never throws, because telemetry must not change a report. */
  addScore(target: ScoreTarget, name: string, value: number | boolean): void {
    try {
      this.#sink.score?.(target, { name, value });
    } catch (error) {
      if (!this.#hasWarned) logWarning(`telemetry.score failed (${errorType(error)}), so traces may lack scores.`);
      this.#hasWarned = true;
    }
  }
}
