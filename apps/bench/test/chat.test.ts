// The chat benchmark's checks, at a small size.
import { setImmediate } from 'node:timers/promises';
import { memoryStore } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { completeChat, createAiSdkServer, createPacedModel, createSpanloomServer } from '../src/chat/servers.ts';

test.for([createAiSdkServer, createSpanloomServer])('%o sends every chunk, and a wrong count fails', async (create) => {
  const server = create(createPacedModel(20, setImmediate), memoryStore());
  await Promise.all(Array.from({ length: 10 }, () => completeChat(server, 20)));
  await expect(completeChat(server, 21)).rejects.toThrow('20 of 21');
});
