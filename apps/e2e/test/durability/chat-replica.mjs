// One server process of a chat. Its model streams "Once", and then each word that the test sends it.
import { appendFileSync } from 'node:fs';
import { serve } from '@hono/node-server';
import { agent, tool } from '@spanloom/agent';
import { createChatHandler } from '@spanloom/chat';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { ManualReply } from '../../../../packages/chat/test/support/models.ts';
import { openStore } from './open-store.mjs';

const { address, refundsPath, lease } = JSON.parse(process.argv[2]);
let story;

const scripted = scriptedModel(({ prompt }) => {
  const { role, content } = prompt.at(-1);
  if (role === 'tool') return says('Refunded');
  return content[0].text === 'Refund'
    ? calls('refund')
    : says(prompt.map(({ content }) => content[0].text).join(' / '));
});
const model = {
  ...scripted,
  doStream: async (call) =>
    call.prompt.at(-1).content[0].text === 'Story' ? (story = new ManualReply('Once')) : scripted.doStream(call),
};
const refund = tool('refund', { needsApproval: true, run: () => appendFileSync(refundsPath, 'paid\n') });

const fetch = createChatHandler(agent('support', { model, tools: [refund] }), {
  store: openStore(address, { lease }),
  authorize: ({ headers }) => ({ userId: headers.get('x-user') }),
});

serve({ fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => {
  process.on('message', ([command, word]) => {
    if (command === 'write') story.sendText(word);
    if (command === 'finish') story.finish();
    process.send(`http://127.0.0.1:${port}`);
  });
  process.send('ready');
});
