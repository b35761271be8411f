import { SpanloomError } from '@spanloom/sink';
import { RunError, SessionBusyError } from '../common/errors.ts';

/** An error as the codec stores it. */
export interface SavedError {
  readonly name: string;
  readonly message: string;
  readonly stack: string | undefined;
  readonly cause: unknown;
  readonly fields: Record<string, unknown>;
  /** It is the `error.type` of an error that has no code. */
  readonly className?: string;
  /** The keys of its registered symbols, by which `isSpanloomError` and `isSafeToShow` recognise it. */
  readonly brands?: readonly string[];
}

const ERROR_CLASSES = new Map<string | undefined, Function>(
  Object.entries({
    TypeError,
    RangeError,
    SyntaxError,
    URIError,
    AggregateError,
    SpanloomError,
    RunError,
    SessionBusyError,
  }),
);

export function encodeError(error: Error, copyIfSavable: (value: unknown) => unknown): SavedError {
  const { name, message, stack, cause, code, errors } = error as Error & { code?: unknown; errors?: unknown };
  // `code` may be a getter, and `errors` is not enumerable.
  const fields = [...Object.entries({ code, errors }), ...Object.entries(error)].map(([key, value]) => [
    key,
    copyIfSavable(value),
  ]);
  const symbolKeys = Object.getOwnPropertySymbols(error)
    .filter((symbol) => Reflect.get(error, symbol) === true)
    .map((symbol) => Symbol.keyFor(symbol) ?? '');
  return {
    name,
    message,
    stack,
    cause: copyIfSavable(cause),
    fields: Object.fromEntries(fields.filter(([, value]) => value !== undefined)),
    className: error instanceof DOMException ? name : error.constructor?.name,
    brands: symbolKeys.filter((key) => key.startsWith('spanloom.')),
  };
}

/** An instance of an application's class is decoded as an instance of an empty class with the same name. */
export function decodeError({ name, message, stack, cause, fields, className, brands = [] }: SavedError): Error {
  const Base = ERROR_CLASSES.get(className) ?? ERROR_CLASSES.get(name) ?? Error;
  const error = Reflect.construct(Error, [message, cause === undefined ? {} : { cause }], Base) as Error;
  setClassName(error, className);
  if (error.name !== name) Object.defineProperty(error, 'name', { value: name, writable: true, configurable: true });
  for (const key of brands) Object.defineProperty(error, Symbol.for(key), { value: true });
  const descriptors = Object.getOwnPropertyDescriptors(fields);
  return Object.assign(Object.defineProperties(error, descriptors), { stack });
}

export function setClassName(error: Error, className: string | undefined): void {
  if (!className || error.constructor.name === className) return;
  const Named = Object.defineProperty(class extends (error.constructor as ErrorConstructor) {}, 'name', {
    value: className,
  });
  Object.setPrototypeOf(error, Named.prototype);
}
