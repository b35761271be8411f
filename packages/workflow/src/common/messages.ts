// Registered symbols, so that two installed copies of this package recognise each other's values.
export const TARGET: unique symbol = Symbol.for('spanloom.addressed');
const MESSAGES: unique symbol = Symbol.for('spanloom.several');

/** A message for one target only. `sendTo` creates it. */
export interface Addressed<Message = unknown> {
  readonly [TARGET]: string;
  readonly message: Message;
  /** The target was given as a string, which may be model-generated. */
  readonly byId: boolean;
}

/** The message types that a handler sends, given its return type. */
export type Sent<Returned> = Exclude<
  Awaited<Returned> extends infer Value
    ? Value extends AsyncGenerator<infer Yielded, infer Last, never>
      ? Yielded | (unknown extends Last ? never : Last)
      : Value
    : never,
  undefined | void
>;

/** A message type without its `sendTo` wrapper. */
export type Payload<Message> = Message extends Addressed<infer Inner> ? Inner : Message;

export type Unaddressed<Message> = Exclude<Message, Addressed>;

export function getTargetId(sent: unknown): string | undefined {
  return typeof sent === 'object' ? (sent as Partial<Addressed> | null)?.[TARGET] : undefined;
}

export function getPayload(sent: unknown): unknown {
  return getTargetId(sent) === undefined ? sent : (sent as Addressed).message;
}

/** Return this from the handler of a custom executor to send any number of messages. */
export function sendAll(messages: readonly unknown[]): unknown {
  return { [MESSAGES]: messages };
}

/** Converts a handler's return value to the messages that it sends. */
export function toSentMessages(returned: unknown): readonly unknown[] {
  if (returned === undefined) return [];
  return (typeof returned === 'object' && (returned as { [MESSAGES]?: unknown[] } | null)?.[MESSAGES]) || [returned];
}

export function isAsyncGenerator(value: unknown): value is AsyncGenerator<unknown, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return Symbol.asyncIterator in value && 'next' in value && 'throw' in value;
}
