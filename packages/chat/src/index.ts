export { createChatHandler, type ChatHandler } from './http/handler.ts';
export type { ChatHandlerOptions } from './http/options.ts';
export type { ChatData, ChatMessage, ChatMetadata, SubAgentProgress } from './protocol/types.ts';
export type { ChatIdentity } from './turns/chat.ts';
