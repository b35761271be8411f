import type { TelemetrySink } from '../sink.ts';
import { createSharedStorage } from '../util/shared-storage.ts';
import type { PriceSource } from './usage.ts';

/** A model call that already has a `chat` span. */
export interface EnclosingChat {
  readonly telemetry: TelemetrySink;
  /** Work that the call started may outlive it, and then gets spans of its own. */
  readonly hasEnded: boolean;
  prices: PriceSource | undefined;
}

const enclosingChat = createSharedStorage<EnclosingChat>('enclosingChat');

/** Runs `callback`, which calls a model, so that `joinEnclosingChat` finds `chat`. */
export function runInChat<T>(chat: EnclosingChat, callback: () => T): T {
  return enclosingChat.getStorage().run(chat, callback);
}

/** Like `runInChat`, for a model call that cannot be wrapped. It applies to the rest of the calling async function. */
export function enterChat(chat: EnclosingChat): void {
  enclosingChat.getStorage().enterWith(chat);
}

/**
 * Returns whether a `chat` span of `telemetry` already records the model call that is starting, in which case a second
 * span would count its tokens twice. That span then uses `prices`, unless it has its own.
 */
export function joinEnclosingChat(telemetry: TelemetrySink, prices: PriceSource | undefined): boolean {
  const chat = enclosingChat.getStore();
  if (chat?.telemetry !== telemetry || chat.hasEnded) return false;
  chat.prices ??= prices;
  return true;
}
