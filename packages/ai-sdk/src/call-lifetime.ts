// Observes the ends of calls that the AI SDK's hooks do not report, through its tracing channel and garbage collection.
import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';

export interface LifetimeListener {
  /** The call's result has resolved. */
  onResolve(): void;
  /** The call's result was rejected, as when its reader stops, or nothing can read it any more. */
  onReject(reason: unknown): void;
}

interface ChannelMessage {
  readonly type: string;
  readonly event: { readonly callId: string };
  readonly error?: unknown;
}

const CHANNEL = 'tracing:ai:telemetry';

const listenersByCallId = new Map<string, Set<LifetimeListener>>();
/** Keeps a token reachable for as long as some pending work of its call is. */
const callTokens = new AsyncLocalStorage<object>();
const unreachableCalls = new FinalizationRegistry<string>((callId) => notifyListeners(callId, { error: undefined }));
let isSubscribed = false;
/** The channel reports a call's start synchronously before `onStart`. */
let lastStartedCallId: string | undefined;

const isTextCall = ({ type }: ChannelMessage): boolean => type === 'streamText' || type === 'generateText';

/** The AI SDK publishes a call only if the channel had a subscriber before the call started. */
export function subscribeToCalls(): void {
  if (isSubscribed) return;
  isSubscribed = true;
  subscribe(`${CHANNEL}:start`, (data) => {
    const message = data as ChannelMessage;
    if (isTextCall(message)) lastStartedCallId = message.event.callId;
    // Only the stream's result refers to the message.
    if (message.type === 'streamText') unreachableCalls.register(message, message.event.callId);
  });
  subscribe(`${CHANNEL}:asyncEnd`, (data) => {
    const message = data as ChannelMessage;
    if (isTextCall(message)) notifyListeners(message.event.callId, message);
  });
}

/** Call it in `onStart`. Returns whether the channel will report the end of the call. */
export function isPublished(callId: string): boolean {
  return callId === lastStartedCallId;
}

/** For a call that is not published: notifies its listeners when the rest of the calling function can no longer run. */
export function trackReachability(callId: string): void {
  const token = { outerToken: callTokens.getStore() };
  unreachableCalls.register(token, callId);
  callTokens.enterWith(token);
}

/** Returns a function that removes `listener`. */
export function addLifetimeListener(callId: string, listener: LifetimeListener): () => void {
  const listeners = listenersByCallId.getOrInsertComputed(callId, () => new Set()).add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) listenersByCallId.delete(callId);
  };
}

function notifyListeners(callId: string, outcome: Pick<ChannelMessage, 'error'>): void {
  for (const listener of listenersByCallId.get(callId) ?? []) {
    if ('error' in outcome) listener.onReject(outcome.error);
    else listener.onResolve();
  }
}
