import { errorType } from './describe-error.ts';
import type { EventFields, Fields, Span, SpanRef, SpanSpec, SuspendedSpan, TelemetrySink } from './sink.ts';
import { logWarning } from './util/terminal.ts';

type ErrorHandler = (error: unknown) => void;

const INVALID_SPAN_REF: SpanRef = { traceId: '0'.repeat(32), spanId: '0'.repeat(16), traceFlags: 0 };

const guardedSinks = new WeakMap<TelemetrySink, TelemetrySink>();

/**
 * Wraps a sink so that nothing it does can change a run: no method throws or rejects, `run` calls its callback exactly
 * once, and a span ends once.
 *
 * @param onError Receives every error of the sink. By default the first one is logged as a warning.
 */
export function guard(sink: TelemetrySink, onError?: (error: unknown) => void): TelemetrySink {
  if (onError) return createGuardedSink(sink, onError);
  let guardedSink = guardedSinks.get(sink);
  if (!guardedSink) {
    guardedSink = createGuardedSink(sink, createOneTimeWarning());
    guardedSinks.set(sink, guardedSink).set(guardedSink, guardedSink);
  }
  return guardedSink;
}

function createGuardedSink(sink: TelemetrySink, onError: ErrorHandler): TelemetrySink {
  const reportError: ErrorHandler = (error) => {
    try {
      onError(error);
    } catch {
      // There is no other handler to report a failure of `onError` to.
    }
  };
  return { start: (spec) => new GuardedSpan(sink, spec, reportError) };
}

function createOneTimeWarning(): ErrorHandler {
  let hasWarned = false;
  return (error) => {
    if (hasWarned) return;
    hasWarned = true;
    logWarning(`the telemetry sink failed (${errorType(error)}). Runs continue, but spans may be missing.`);
  };
}

class GuardedSpan implements Span {
  readonly ref: SpanRef;
  readonly #reportError: ErrorHandler;
  readonly #span: Span | undefined;
  /** `#span`, until it ends or is suspended. */
  #openSpan: Span | undefined;

  constructor(sink: TelemetrySink, spec: SpanSpec, reportError: ErrorHandler) {
    this.#reportError = reportError;
    try {
      const span = sink.start(spec);
      this.#catchRejection(span);
      if (typeof span.ref.spanId !== 'string') throw new TypeError('The span has no "ref.spanId"');
      this.ref = span.ref;
      this.#span = this.#openSpan = span;
    } catch (error) {
      reportError(error);
      // Children attach to the parent instead.
      this.ref = spec.parent ?? spec.continues ?? INVALID_SPAN_REF;
    }
  }

  set(fields: Fields): void {
    try {
      this.#catchRejection(this.#openSpan?.set(fields));
    } catch (error) {
      this.#reportError(error);
    }
  }

  event(name: string, fields?: EventFields): void {
    try {
      // A handler that outlived its span may still log.
      this.#catchRejection((fields?.level ? this.#span : this.#openSpan)?.event(name, fields));
    } catch (error) {
      this.#reportError(error);
    }
  }

  run<T>(callback: () => T): T {
    let state = 'pending' as 'pending' | 'returned' | 'threw';
    let outcome: unknown;
    const callOnce = (): T => {
      if (state === 'pending') {
        state = 'returned';
        try {
          outcome = callback();
        } catch (error) {
          state = 'threw';
          outcome = error;
        }
      }
      if (state === 'threw') throw outcome;
      return outcome as T;
    };
    try {
      const returned = this.#openSpan?.run(callOnce);
      if (returned !== outcome && returned instanceof Promise) returned.catch(() => {});
    } catch (error) {
      if (error !== outcome) this.#reportError(error);
    }
    return callOnce();
  }

  end(failure?: { readonly error: unknown }): void {
    const span = this.#openSpan;
    this.#openSpan = undefined;
    try {
      this.#catchRejection(span?.end(failure));
    } catch (error) {
      this.#reportError(error);
    }
  }

  suspend(): SuspendedSpan | undefined {
    try {
      const suspended = this.#openSpan?.suspend?.();
      if (suspended) this.#openSpan = undefined;
      return suspended;
    } catch (error) {
      this.#reportError(error);
      return undefined;
    }
  }

  /** A method written as `async` fails by rejecting, and an unhandled rejection would terminate the process. */
  #catchRejection(returned: unknown): void {
    if (returned instanceof Promise) returned.catch(this.#reportError);
  }
}
