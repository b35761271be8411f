import { errorMessage, type Attributes, type LogLevel, type Span } from '@spanloom/sink';
import { checkOption, checkOptions, is, type OptionRules, type Rule } from '@spanloom/sink/util';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { MaybePromise } from '../common/coroutine.ts';
import type { Payload } from '../common/messages.ts';
import type { RunContext } from '../common/options.ts';
import { SCHEMA_RULE, type Schema } from '../common/schema.ts';
import type { AnyExecutor, InputOf, OutputOf } from '../graph/executor.ts';
import { getDefinition, type Attempt } from '../runtime/execution.ts';
import { createNoopSpan } from '../runtime/noop-span.ts';
import { requestAnswer, type RequestOptions } from '../runtime/request-answer.ts';
import { callChild } from '../runtime/run-child.ts';
import { runOnce, type Effect } from '../runtime/run-effect.ts';
import type { State } from '../state/state-key.ts';

/** Writes log records with the handler's trace and span id. The content policy does not apply to them. */
export type Log = Readonly<Record<LogLevel, (message: string, attributes?: Attributes) => void>>;

/** The second argument of handlers and tools. It may be destructured. */
export interface Context {
  /** The id of the run, which stays the same after a resume. */
  readonly runId: string;
  /** The `sessionId` that the run was started with. */
  readonly sessionId: string | undefined;
  /** The `userId` that the run was started with, also after a resume. */
  readonly userId: string | undefined;
  /** Aborted by the run's signal, a timeout, or the failure of another executor in the step. */
  readonly signal: AbortSignal;
  /** The run's state, which its executors share. */
  readonly state: State;
  /** The `context` option of the run. It is never stored or traced. */
  readonly context: RunContext;
  /** The executor's span. If telemetry is off, its methods do nothing. */
  readonly span: Span;
  /** Writes log records, which are exported whatever the content policy. */
  readonly log: Log;
  /** The same on every attempt and resume of this handler for this message, and different for every other. */
  readonly idempotencyKey: string;
  /** Emits a `custom` event on the run's stream. */
  readonly emit: (data: unknown) => void;
  /** Runs `effect` and saves its result. A retry or a resume returns that result without running it again. */
  readonly once: <T>(key: string, effect: (effect: Effect) => MaybePromise<T>) => Promise<T>;
  /** Pauses this branch until the request is answered. On resume the handler runs again, and the call returns the answer. */
  readonly request: {
    <S extends Schema>(
      key: string,
      payload: unknown,
      options: RequestOptions<S> & { readonly schema: S },
    ): Promise<StandardSchemaV1.InferOutput<S>>;
    <Answer = unknown>(key: string, payload?: unknown, options?: RequestOptions): Promise<Answer>;
  };
  /** Runs an executor as a child, and returns the last message that it sends. A finished child does not run again. */
  readonly run: <Child extends AnyExecutor>(
    key: string,
    executor: Child,
    input: InputOf<Child>,
  ) => Promise<Payload<OutputOf<Child>>>;
}

const KEY_RULE: Rule = is.required({ ...is.string, test: (key) => typeof key === 'string' || typeof key === 'number' });

const REQUEST_RULES: OptionRules<RequestOptions> = { schema: SCHEMA_RULE, deadline: is.date };

const NOOP_SPAN = createNoopSpan({ traceId: '0'.repeat(32), spanId: '0'.repeat(16), traceFlags: 0 });

// Registered, so that an extension can use the `ctx` of another installed copy of this package.
export const GET_ATTEMPT: unique symbol = Symbol.for('spanloom.attempt');

/** The `ctx` of a handler. Extend it to add members. They are getters, so that a handler pays only for those it uses. */
export class HandlerContext implements Context {
  readonly #attempt: Attempt;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  [GET_ATTEMPT](): Attempt {
    return this.#attempt;
  }

  get runId(): string {
    return this.#attempt.run.id;
  }

  get sessionId(): string | undefined {
    return this.#attempt.run.sessionId;
  }

  get userId(): string | undefined {
    return this.#attempt.run.userId;
  }

  get signal(): AbortSignal {
    return this.#attempt.scope.signal;
  }

  get state(): State {
    return this.#attempt.state;
  }

  get context(): RunContext {
    return this.#attempt.run.context;
  }

  get span(): Span {
    return this.#attempt.span ?? NOOP_SPAN;
  }

  get idempotencyKey(): string {
    return this.#attempt.getIdempotencyKey();
  }

  get log(): Log {
    const bindLevel = (level: LogLevel) => (message: string, attributes?: Attributes) => {
      this.span.event(errorMessage(message), { level, attributes });
    };
    return { debug: bindLevel('debug'), info: bindLevel('info'), warn: bindLevel('warn'), error: bindLevel('error') };
  }

  get emit(): Context['emit'] {
    const { run, path } = this.#attempt;
    return (data) => run.emit?.(path, { type: 'custom', data });
  }

  get once(): Context['once'] {
    return (key, effect) => this.#startOperation(key, () => runOnce(this.#attempt, key, effect));
  }

  get request(): Context['request'] {
    return (key: string, payload?: unknown, options: RequestOptions = {}) =>
      this.#startOperation(key, () => {
        checkOptions('ctx.request', options, REQUEST_RULES);
        return requestAnswer(this.#attempt, key, payload, options) as Promise<never>;
      });
  }

  get run(): Context['run'] {
    return (key, executor, input) =>
      this.#startOperation(key, () => {
        const definition = getDefinition(executor, 'ctx.run', 'executor');
        return callChild(this.#attempt, { key, definition, input }) as Promise<never>;
      });
  }

  /** An invalid argument rejects the returned promise, as any other failure of the operation does. */
  #startOperation<T>(key: string, start: () => Promise<T>): Promise<T> {
    try {
      checkOption(this.#attempt.execution.id, 'key', key, KEY_RULE);
      return start();
    } catch (error) {
      return this.#attempt.operations.track(Promise.reject(error));
    }
  }
}
