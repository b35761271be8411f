import { errorMessage } from '@spanloom/sink';
import type { MaybePromise, Usage } from '@spanloom/workflow';

/** A call of a tool during a trial, at any depth. */
export interface ScoredToolCall {
  readonly tool: string;
  readonly input: unknown;
  /** `undefined` if the tool threw. */
  readonly output: unknown;
  /** Present if the tool threw. */
  readonly error?: unknown;
}

/** The argument of a scorer. */
export interface ScorerInput<Input = unknown, Output = unknown, Expected = unknown> {
  readonly input: Input;
  readonly output: Output;
  /** `undefined` if the case has none. */
  readonly expected: Expected;
  readonly toolCalls: readonly ScoredToolCall[];
  readonly usage: Usage;
}

/** A higher score is better. `null` skips the trial. */
export type ScoreValue = number | boolean | null;

/** Judges the output of one trial. The scorers of `autoevals` have this type. */
export type Scorer<Input = unknown, Output = unknown, Expected = unknown> = (
  trial: ScorerInput<Input, Output, Expected>,
) => MaybePromise<ScoreValue | { readonly score: ScoreValue }>;

export interface Scoring {
  readonly scores: readonly (readonly [name: string, value: number | boolean])[];
  readonly errors: readonly (readonly [name: string, message: string])[];
}

/** Calls the scorers concurrently. Never rejects. */
export async function callScorers(scorers: Readonly<Record<string, Scorer>>, trial: ScorerInput): Promise<Scoring> {
  const names = Object.keys(scorers);
  const outcomes = await Promise.allSettled(
    names.map(async (name) => toScoreValue(await scorers[name]!({ ...trial }))),
  );
  const scores: [string, number | boolean][] = [];
  const errors: [string, string][] = [];
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome.status === 'rejected') errors.push([names[index]!, errorMessage(outcome.reason)]);
    else if (outcome.value !== null) scores.push([names[index]!, outcome.value]);
  }
  return { scores, errors };
}

function toScoreValue(returned: unknown): ScoreValue {
  const value = typeof returned === 'object' && returned !== null ? (returned as { score?: unknown }).score : returned;
  if (value === null || typeof value === 'boolean') return value;
  // JSON has no -0.
  if (typeof value === 'number' && Number.isFinite(value)) return value || 0;
  const received = typeof value === 'number' ? value : typeof value;
  throw new TypeError(`Expected a finite number, a boolean, null or { score }, received ${received}.`);
}
