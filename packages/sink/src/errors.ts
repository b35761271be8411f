// Registered symbols, so that two installed copies recognise each other's errors.
const SPANLOOM_ERROR = Symbol.for('spanloom.error');
const SAFE_TO_SHOW = Symbol.for('spanloom.safeToShow');

const hasBrand = (value: unknown, brand: symbol): boolean =>
  typeof value === 'object' && value !== null && brand in value;

/** Marks an error's message as free of private data, so that telemetry and models may see it. Returns the error. */
export function safeToShow<E extends Error>(error: E): E {
  return Object.defineProperty(error, SAFE_TO_SHOW, { value: true });
}

/** True if `error` was marked with {@link safeToShow}. */
export function isSafeToShow(error: unknown): error is Error {
  return hasBrand(error, SAFE_TO_SHOW);
}

/** The options of the {@link SpanloomError} constructor. */
export interface SpanloomErrorOptions extends ErrorOptions {
  /** The message quotes data (a schema's message, a path, a user's key), so telemetry treats it as content. */
  readonly quotesData?: boolean;
}

/** The base class of every error that Spanloom throws. Match on `code`, which is stable; the message is not. */
export class SpanloomError<Code extends string = string> extends Error {
  override name = 'SpanloomError';
  readonly code: Code;

  constructor(code: Code, message: string, options?: SpanloomErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, SPANLOOM_ERROR, { value: true });
    if (!options?.quotesData) safeToShow(this);
  }
}

/** True for an error from any installed copy of Spanloom, and, if `code` is given, with that code. */
export function isSpanloomError(error: unknown, code?: string): error is SpanloomError {
  return hasBrand(error, SPANLOOM_ERROR) && (code === undefined || (error as SpanloomError).code === code);
}
