import { errorMessage, errorType, isSafeToShow, isSpanloomError, SpanloomError } from '@spanloom/sink';
import { toMessages, type PartInput } from '../messages/input.ts';
import type { PartOfType, ToolOutput } from '../messages/types.ts';

const CONTENT: unique symbol = Symbol.for('spanloom.toolContent');
const TOOL_ERROR = Symbol.for('spanloom.toolError');

/** Throw it from a tool to tell the model what went wrong. Unlike with `safeToShow`, telemetry still hides the text. */
export class ToolError extends SpanloomError {
  override name = 'ToolError';

  /** `code` is the span's `error.type`. Default: `tool_error`. */
  constructor(message: string, options?: ErrorOptions & { readonly code?: string | undefined }) {
    super(options?.code ?? 'tool_error', message, { ...options, quotesData: true });
    Object.defineProperty(this, TOOL_ERROR, { value: true });
  }
}

/** The output of a tool's executor. */
export interface ToolOutcome {
  readonly output: ToolOutput;
  /** The input with which an approver replaced the model's. */
  readonly edit?: unknown;
  /** The result before `toModelOutput`, for the stream's event. */
  readonly original?: ToolOutput | undefined;
  /** The answer for a provider that runs the tool itself. If it approves, `output` is not sent. */
  readonly approval?: PartOfType<'tool-approval-response'> | undefined;
}

/** A tool result with images or files. `toolContent` creates it. */
export interface ToolContent {
  readonly [CONTENT]: ToolOutput;
}

/** Return it from a tool to send the model images or files, with or without text. */
export function toolContent(
  parts: readonly Exclude<PartInput, { type: 'reasoning' | 'custom' | `tool-${string}` }>[],
): ToolContent {
  const [message] = toMessages('toolContent', { role: 'user', content: parts });
  return { [CONTENT]: { type: 'content', value: message!.content } as ToolOutput };
}

/** Converts a tool's result to a JSON copy, which a model and a store accept, and which the tool cannot mutate. */
export function toToolOutput(result: unknown): ToolOutput {
  if (typeof result === 'string') return { type: 'text', value: result };
  if (result === undefined || result === null) return { type: 'json', value: null };
  if (typeof result === 'boolean' || Number.isFinite(result))
    return { type: 'json', value: result as boolean | number };
  try {
    return (
      (result as Partial<ToolContent>)[CONTENT] ?? {
        type: 'json',
        value: JSON.parse(JSON.stringify(result, createReplacer()) ?? 'null'),
      }
    );
  } catch {
    // Not an error result: the tool has had its effect, and the model should not call it again.
    return { type: 'text', value: 'The tool ran, but its result cannot be written as JSON.' };
  }
}

/** Handles the values that `JSON.stringify` would throw on, or write as `{}`. */
function createReplacer(): (this: unknown, key: string, value: unknown) => unknown {
  const ancestors: { readonly source: unknown; readonly written: unknown }[] = [];
  return function replace(_, value) {
    if (typeof value !== 'object' || value === null) return typeof value === 'bigint' ? String(value) : value;
    while (ancestors.length > 0 && ancestors.at(-1)!.written !== this) ancestors.pop();
    if (ancestors.some(({ source }) => source === value)) return '[Circular]';
    const written = toPlainValue(value);
    ancestors.push({ source: value, written });
    return written;
  };
}

function toPlainValue(value: object): unknown {
  if (value instanceof Error) return { error: toErrorOutput(value).value };
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}

export function toErrorOutput(error: unknown): Extract<ToolOutput, { type: 'error-text' }> {
  if (isSpanloomError(error) && TOOL_ERROR in error) return { type: 'error-text', value: error.message };
  const text = isSafeToShow(error) ? `: ${errorMessage(error)}` : '.';
  return { type: 'error-text', value: `The tool failed with ${errorType(error)}${text}` };
}
