import { errorMessage, safeToShow, SpanloomError } from '@spanloom/sink';
import { isRunError, RunError, SessionBusyError } from '../common/errors.ts';
import type { PendingRequest } from '../common/result.ts';
import { NO_USAGE } from '../common/usage.ts';
import type { Codec } from '../journal/codec.ts';
import { setClassName } from '../journal/error-codec.ts';
import type { SerializedError } from './protocol.ts';

const MAX_ERROR_LENGTH = 32_768;
const MAX_FIELD_LENGTH = MAX_ERROR_LENGTH / 4;

/** Encodes a thrown value with the journal's codec. One that is unsavable or too large is abridged. */
export function serializeError(codec: Codec, error: unknown): SerializedError {
  if (isRunError(error)) {
    const { runId, path, cause, traceId, spanId, usage } = error;
    return { kind: 'run', runId, path, cause: serializeError(codec, cause), fields: { traceId, spanId, usage } };
  }
  try {
    const value = codec.encode(error);
    if (value.length <= MAX_ERROR_LENGTH) return { kind: 'other', value };
  } catch {
    // Abridged below.
  }
  return { kind: 'other', value: codec.encode(abridgeError(error)) };
}

/** Keeps the class, the brands and the primitive fields, with strings truncated. */
function abridgeError(thrown: unknown): Error {
  const source = thrown instanceof Error ? thrown : new Error(errorMessage(thrown));
  const copy = Object.create(Object.getPrototypeOf(source) as object) as Error;
  for (const key of Reflect.ownKeys(source)) {
    const value: unknown = Reflect.get(source, key);
    if (typeof value === 'object') continue;
    const enumerable = source.propertyIsEnumerable(key);
    Object.defineProperty(copy, key, {
      value: typeof value === 'string' ? value.slice(0, MAX_FIELD_LENGTH) : value,
      enumerable,
    });
  }
  return copy;
}

/** The inverse of `serializeError`. It also reads the errors that a scheduler or an earlier release created. */
export function deserializeError(codec: Codec, error: SerializedError): unknown {
  switch (error.kind) {
    case 'run':
      return Object.assign(new RunError(error.runId, error.path, deserializeError(codec, error.cause)), error.fields, {
        // JSON drops a `cost` of `undefined`.
        usage: { ...NO_USAGE, ...error.fields?.usage },
      });
    case 'busy':
      return new SessionBusyError(error.message, error.runId, codec.decode(error.requests) as PendingRequest[]);
    case 'ours': {
      const cause = error.cause && { cause: deserializeError(codec, error.cause) };
      return new SpanloomError(error.code, error.message, { ...cause, quotesData: !error.safe });
    }
    case 'other': {
      const thrown = codec.decode(error.value);
      if (!(thrown instanceof Error)) return thrown;
      setClassName(thrown, error.className);
      return error.safe ? safeToShow(thrown) : thrown;
    }
  }
}
