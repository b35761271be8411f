// Writes the chat samples. See ../README.md.
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { recordingSink } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { exportEntries, importEntries, WRITE_TIME, writeSample } from '../samples.mjs';
import { createSupportChat, USER_ID } from './support-chat.mjs';

const FILE_PART = { type: 'file', mediaType: 'text/plain', filename: 'a.txt', url: 'data:text/plain;base64,SGk=' };

/** The questions of each sample. A "Hang" is stopped, unless it is the last question. */
const QUESTIONS = {
  ended: ['Hello', 'Hang', 'Fail', 'Thanks'],
  approval: ['Refund'],
  'client-tool': ['Locate'],
  interrupted: ['Hang'],
};

function sendRequest(handler, path, init) {
  return handler(new Request(`http://localhost/api/chat${path}`, { ...init, headers: { 'x-user': USER_ID } }));
}

async function waitForPartialText(backend) {
  for (;;) {
    const { records } = (await exportEntries(backend)).find(({ row }) => row.id.endsWith(':attachment:chat'));
    if (records.some(([key, value]) => key.startsWith('chunks:') && JSON.stringify(value).includes('Partial'))) return;
    await sleep(10);
  }
}

async function writeChat(questions) {
  const store = memoryStore();
  const { handler } = createSupportChat(store, recordingSink());
  mock.timers.enable({ apis: ['Date'], now: WRITE_TIME });
  for (const [index, text] of questions.entries()) {
    const parts = [{ type: 'text', text }, ...(text === 'Hello' ? [FILE_PART] : [])];
    const body = JSON.stringify({ id: 'chat-1', message: { id: `question-${index}`, role: 'user', parts } });
    const response = await sendRequest(handler, '', { method: 'POST', body });
    if (text === 'Hang') {
      await waitForPartialText(store['~backend']);
      if (index === questions.length - 1) break;
      await sendRequest(handler, '/chat-1/stop', { method: 'POST' });
    }
    await response.text();
  }
  const entries = await exportEntries(store['~backend']);
  mock.timers.reset();
  return entries;
}

const samples = {};
for (const [name, questions] of Object.entries(QUESTIONS)) {
  const entries = await writeChat(questions);
  const store = memoryStore();
  await importEntries(store['~backend'], entries);
  const response = await sendRequest(createSupportChat(store).handler, '/chat-1/messages');
  samples[name] = { entries, messages: await response.json() };
}
writeSample(`chat/${process.argv[2]}.json`, samples);

// The interrupted reply is still running.
process.exit();
