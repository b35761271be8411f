import { expect, test } from 'vitest';
import { Trace, startTestStudio } from './support.ts';

const OPEN_INFERENCE = {
  agent: ['Support', { 'openinference.span.kind': 'AGENT' }],
  tool: ['lookup', { 'openinference.span.kind': 'TOOL', 'tool.name': 'find' }],
  model: [
    'ChatCompletion',
    {
      'openinference.span.kind': 'LLM',
      'llm.model_name': 'gpt-5',
      'llm.token_count.prompt': 30,
      'llm.token_count.completion': 7,
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.contents.0.message_content.type': 'text',
      'llm.input_messages.0.message.contents.0.message_content.text': 'Where is A7?',
      'llm.input_messages.1.message.role': 'assistant',
      'llm.input_messages.1.message.tool_calls.0.tool_call.id': 'c1',
      'llm.input_messages.1.message.tool_calls.0.tool_call.function.name': 'find',
      'llm.input_messages.1.message.tool_calls.0.tool_call.function.arguments': '{}',
      'llm.input_messages.2.message.role': 'tool',
      'llm.input_messages.2.message.tool_call_id': 'c1',
      'llm.input_messages.2.message.content': 'shipped',
      'llm.output_messages.0.message.role': 'assistant',
      'llm.output_messages.0.message.content': 'It has shipped.',
    },
  ],
} as const;

const USAGE = {
  'gen_ai.request.model': 'gpt-5',
  'gen_ai.usage.prompt_tokens': 30,
  'gen_ai.usage.completion_tokens': 7,
};

const OPEN_LLMETRY = {
  agent: ['Support.agent', { 'traceloop.span.kind': 'agent', 'traceloop.entity.name': 'Support' }],
  tool: ['find.tool', { 'traceloop.span.kind': 'tool', 'traceloop.entity.name': 'find' }],
  model: [
    'openai.chat',
    {
      ...USAGE,
      'gen_ai.prompt.10.role': 'tool',
      'gen_ai.prompt.10.tool_call_id': 'c1',
      'gen_ai.prompt.10.content': 'shipped',
      'gen_ai.prompt.0.role': 'user',
      'gen_ai.prompt.0.content': 'Where is A7?',
      'gen_ai.prompt.2.role': 'assistant',
      'gen_ai.prompt.2.tool_calls.0.id': 'c1',
      'gen_ai.prompt.2.tool_calls.0.name': 'find',
      'gen_ai.prompt.2.tool_calls.0.arguments': '{}',
      'gen_ai.completion.0.content': 'It has shipped.',
    },
  ],
} as const;

const AI_SDK = {
  agent: ['ai.generateText', { 'ai.telemetry.functionId': 'Support' }],
  tool: ['ai.toolCall', { 'ai.toolCall.name': 'find' }],
  model: [
    'ai.generateText.doGenerate',
    {
      ...USAGE,
      'ai.prompt.messages': JSON.stringify([
        { role: 'user', content: [{ type: 'text', text: 'Where is A7?' }] },
        { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'c1', toolName: 'find', input: '{}' }] },
        {
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId: 'c1', output: { type: 'text', value: 'shipped' } }],
        },
      ]),
      'ai.response.text': 'It has shipped.',
    },
  ],
} as const;

test.each([
  ['OpenInference', OPEN_INFERENCE],
  ['OpenLLMetry', OPEN_LLMETRY],
  ['the AI SDK’s ai.* attributes', AI_SDK],
])('reads the calls, tokens and conversation of %s', async (_, { agent, tool, model }) => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan(...agent, { at: [0, 9] });
  trace.addSpan(...tool, { parent });
  trace.addSpan(...model, { parent });
  await sendOtlp(trace);
  expect(await getApi(`runs/${trace.id}`)).toMatchObject({
    summary: { name: 'Support', inputTokens: 30, outputTokens: 7 },
    graph: {
      steps: [
        { id: 'find', kind: 'tool' },
        { id: 'gpt-5', kind: 'model' },
      ],
    },
  });
  const messages = await getApi(`conversations/${trace.id}/${parent}`);
  expect(messages.map(({ role, parts: [part] }: any) => [role, part.content ?? part])).toEqual([
    ['user', 'Where is A7?'],
    ['assistant', { type: 'tool_call', id: 'c1', name: 'find', arguments: '{}' }],
    ['tool', { type: 'tool_call_response', id: 'c1', response: 'shipped' }],
    ['assistant', 'It has shipped.'],
  ]);
});

test('an agent’s conversation is whole although later inputs are truncated, and omits retries and sub-agents', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  const agent = trace.addSpan('invoke_agent support', {}, { at: [0, 99] });
  const toJson = (...texts: string[]) =>
    JSON.stringify(texts.map((text) => ({ role: text.split(' ')[0], parts: [text] })));
  const addCall = (input: string[], output: string[], parent = agent) =>
    trace.addSpan(
      'chat m',
      { 'gen_ai.input.messages': toJson(...input), 'gen_ai.output.messages': toJson(...output) },
      { parent },
    );
  addCall(['user 1'], ['assistant 1']);
  addCall(['user inner'], ['assistant inner'], trace.addSpan('execute_tool expert', {}, { parent: agent }));
  addCall(['user 1', 'assistant 1', 'tool 1'], []);
  addCall(['user 1', 'assistant 1', 'tool 1'], ['assistant 2']);
  addCall(['assistant 2', 'tool 2'], ['assistant 3']);
  await sendOtlp(trace);
  const messages = await getApi(`conversations/${trace.id}/${agent}`);
  expect(messages.map(({ parts, isReply }: any) => `${parts[0]}${isReply ? ' (reply)' : ''}`)).toEqual([
    'user 1',
    'assistant 1',
    'tool 1',
    'assistant 2',
    'tool 2',
    'assistant 3 (reply)',
  ]);
});
