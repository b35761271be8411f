import { is, type OptionRules } from '@spanloom/sink/util';
import type { MaybePromise, RunOptions, Store } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import type { ChatIdentity } from '../turns/chat.ts';

/** The options of `createChatHandler`. `telemetry`, `content` and `record` are passed to each run. */
export interface ChatHandlerOptions extends Pick<RunOptions, 'telemetry' | 'content' | 'record'> {
  /** Holds the chats and their runs. Replicas that share it serve the same chats. */
  readonly store: Store;
  /** Identifies the user of each request. `undefined` answers 401. It must not read the request's body. */
  readonly authorize: (request: Request) => MaybePromise<ChatIdentity | undefined>;
  /** The URL path under which the handler is mounted: the `api` of the client's transport. Default: `/api/chat`. */
  readonly basePath?: string | undefined;
  /** A longer request body is answered with 413. Default: 10,000,000. */
  readonly maxBodyBytes?: number | undefined;
  /** Milliseconds after its owner's last write at which a reply counts as interrupted. Default: the store's, or 45,000. */
  readonly lease?: number | undefined;
  /** Receives each failure of a run or of the store. Default: a warning on stderr, with the text that the page gets. */
  readonly onError?: ((error: unknown) => unknown) | undefined;
  /** Receives a promise of the end of each reply, for a host that suspends a process when its response has closed. */
  readonly waitUntil?: ((work: Promise<void>) => unknown) | undefined;
}

export const HANDLER_RULES: OptionRules<ChatHandlerOptions> = {
  store: is.required(is.withMethod('inspect', 'a store, such as memoryStore()')),
  authorize: is.required(is.function),
  basePath: {
    expected: 'a URL path, such as "/api/chat"',
    test: (value) => typeof value === 'string' && /^(\/[^?#]*)?$/.test(value),
  },
  maxBodyBytes: is.integer(1),
  lease: is.duration(),
  onError: is.function,
  waitUntil: is.function,
  telemetry: OPTION_RULES.settings.telemetry,
  content: OPTION_RULES.settings.content,
  record: is.boolean,
};
