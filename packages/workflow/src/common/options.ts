import type { Attributes, ContentPolicy, TelemetrySink } from '@spanloom/sink';
import { is, type OptionRules, type Rule } from '@spanloom/sink/util';
import type { MaybePromise } from './coroutine.ts';
import type { Budget } from './usage.ts';

/** The type of `ctx.context`. Augment it once: `declare module '@spanloom/workflow' { interface RunContext { ... } }`. */
export interface RunContext {}

/** A retry policy with exponential backoff. */
export interface Retry {
  /** The maximum number of attempts, including the first. */
  readonly attempts: number;
  /**
   * Milliseconds before the second attempt, doubled for each later one up to 30 s. A function returns each delay
   * itself. Default: 100.
   */
  readonly delay?: number | ((attempt: number, error: unknown) => number) | undefined;
  /** Selects the errors to retry. Default: all errors. */
  readonly when?: ((error: unknown) => MaybePromise<boolean>) | undefined;
}

/** A concurrency or rate limiter. It either calls `work` (p-limit) or returns a function that does (p-throttle). */
export type Limit = (work: () => Promise<unknown>) => unknown;

/** The options that executors, nodes and tools share. */
export interface HandlerOptions {
  /** Runs the handler again after a failure. Default: no retry. */
  readonly retry?: Retry | undefined;
  /** Milliseconds for each attempt, after which `ctx.signal` is aborted and the attempt fails with `timeout`. */
  readonly timeout?: number | undefined;
  /** Wraps each attempt. */
  readonly limit?: Limit | undefined;
}

/** The options of a run that do not depend on where it is stored. */
export interface RunSettings {
  /** The sink for the run's spans. Default: the `telemetry` option of the workflow or agent. */
  readonly telemetry?: TelemetrySink | undefined;
  /** The maximum content policy for this run. It can only restrict the telemetry's policy, and it survives a resume. */
  readonly content?: ContentPolicy | undefined;
  /** Aborts the run, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Exported as `session.id`. With a store, it also selects an agent's conversation. */
  readonly sessionId?: string | undefined;
  /** Exported as `user.id`. A stored session belongs to the `userId` of its first turn. */
  readonly userId?: string | undefined;
  /** In the first turn of a stored session: any user may take the later turns. */
  readonly sharedSession?: boolean | undefined;
  /** Added to every span of the run, regardless of the content policy. */
  readonly attributes?: Attributes | undefined;
  /** The value of `ctx.context`. It is never stored or traced. */
  readonly context?: RunContext | undefined;
  /** A limit on all model calls in the run. */
  readonly budget?: Budget | undefined;
}

/** Maps request ids to their answers. */
export type Answers = Readonly<Record<string, unknown>>;

const MAX_ID_LENGTH = 512;

/** For the id of an executor, a workflow or a tool. */
export const NAME_RULE: Rule = is.required(is.nonEmptyString);

export const ID_RULE: Rule = {
  expected: `a string of 1 to ${MAX_ID_LENGTH} characters`,
  test: (value) => typeof value === 'string' && value !== '' && value.length <= MAX_ID_LENGTH,
};

export const HANDLER_RULES: OptionRules<HandlerOptions> = {
  retry: is.options({
    attempts: is.required(is.integer(1)),
    delay: is.either(is.duration(0), is.function),
    when: is.function,
  }),
  timeout: is.duration(),
  limit: is.function,
};

export const RUN_SETTINGS_RULES: OptionRules<RunSettings> = {
  // An invalid sink or attribute must not fail the run.
  telemetry: is.any,
  attributes: is.any,
  content: is.oneOf('hidden', 'redacted', 'full'),
  signal: is.withMethod('addEventListener', 'an AbortSignal'),
  sessionId: ID_RULE,
  userId: is.any,
  sharedSession: is.boolean,
  context: is.any,
  budget: {
    ...is.options({ tokens: is.number(0), cost: is.number(0), onUnknown: is.oneOf('stop', 'warn') }),
    expected: 'an object with "tokens", "cost" or both',
    test: (value) => ((value as Budget | null)?.tokens ?? (value as Budget | null)?.cost) !== undefined,
  },
};
