// The real provider packages against a loopback server that writes each reply in the provider's own protocol.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { respondWithJson, respondWithStream, startProviderServer, type Responder } from './provider-server.ts';

export interface WireReply {
  reasoning?: string;
  /** Each is a separate part, in the protocols that have parts. */
  texts?: string[];
  calls?: { name: string; input?: object; id?: string }[];
  /** Only OpenAI's protocols have this field. */
  refusal?: string;
  finish?: 'length' | 'filter';
  /** The provider's own finish reason. */
  rawFinish?: string;
}

const getCalls = ({ calls = [] }: WireReply) =>
  calls.map(({ name, input = {}, id }, index) => ({
    name,
    input,
    json: JSON.stringify(input),
    id: id ?? `id_${index}`,
  }));

export function createAnthropicReply(content: any[], stop_reason: string) {
  const message = {
    type: 'message',
    id: 'msg_1',
    model: 'claude-sonnet-4-5',
    usage: { input_tokens: 100, output_tokens: 7 },
  };
  const toChunks = (block: any, index: number) => {
    const { text, citations = [], thinking, signature, input } = block;
    const deltas = [
      ...citations.map((citation: object) => ({ type: 'citations_delta', citation })),
      text !== undefined && { type: 'text_delta', text },
      thinking !== undefined && { type: 'thinking_delta', thinking },
      signature !== undefined && { type: 'signature_delta', signature },
      input !== undefined && { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ].filter(Boolean);
    const start = {
      ...block,
      ...(text && { text: '', citations: undefined }),
      ...(thinking && { thinking: '' }),
      ...(input && { input: {} }),
    };
    return [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  };
  return {
    json: { ...message, content, stop_reason },
    chunks: [
      { type: 'message_start', message },
      ...content.flatMap(toChunks),
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ],
  };
}

function toAnthropic(reply: WireReply) {
  const { reasoning, texts = [], calls, finish, rawFinish } = reply;
  const content = [
    ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'signature' }] : []),
    ...texts.map((text) => ({ type: 'text', text })),
    ...getCalls(reply).map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
  ];
  const reason = finish ? { length: 'max_tokens', filter: 'refusal' }[finish] : calls ? 'tool_use' : 'end_turn';
  return createAnthropicReply(content, rawFinish ?? reason);
}

function toChatCompletion(reply: WireReply) {
  const { reasoning, texts = [], calls, refusal, finish, rawFinish } = reply;
  const toolCalls = getCalls(reply).map(({ id, name, json }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: json },
  }));
  const message = {
    role: 'assistant',
    content: texts.join('') || null,
    reasoning_content: reasoning,
    refusal,
    tool_calls: calls && toolCalls,
  };
  const reason = finish ? { length: 'length', filter: 'content_filter' }[finish] : calls ? 'tool_calls' : 'stop';
  const finish_reason = rawFinish ?? reason;
  const fields = { id: 'chatcmpl-1', created: 1, model: 'gpt-4o', usage: { prompt_tokens: 100, completion_tokens: 7 } };
  return {
    json: { ...fields, choices: [{ index: 0, message, finish_reason }] },
    chunks: [
      { ...fields, choices: [{ index: 0, delta: message }] },
      { ...fields, choices: [{ index: 0, delta: {}, finish_reason }] },
    ],
  };
}

export function createResponsesReply(output: any[], reason?: string) {
  const response = {
    id: 'resp_1',
    created_at: 1,
    model: 'gpt-5',
    output,
    incomplete_details: reason ? { reason } : null,
    usage: { input_tokens: 100, output_tokens: 7 },
  };
  const toChunks = (item: any, output_index: number) => [
    { type: 'response.output_item.added', output_index, item },
    ...(item.content ?? []).map(({ text, refusal }: any) => ({
      type: refusal ? 'response.refusal.delta' : 'response.output_text.delta',
      item_id: item.id,
      output_index,
      content_index: 0,
      delta: refusal ?? text,
    })),
    ...(item.summary ?? []).map(({ text }: any) => ({
      type: 'response.reasoning_summary_text.delta',
      item_id: item.id,
      summary_index: 0,
      delta: text,
    })),
    ...(item.type === 'function_call'
      ? [{ type: 'response.function_call_arguments.delta', item_id: item.id, output_index, delta: item.arguments }]
      : []),
    { type: 'response.output_item.done', output_index, item },
  ];
  return {
    json: response,
    chunks: [
      { type: 'response.created', response },
      ...output.flatMap(toChunks),
      { type: reason ? 'response.incomplete' : 'response.completed', response },
    ],
  };
}

function toResponses(reply: WireReply) {
  const { reasoning, texts = [], refusal, finish } = reply;
  const output = [
    ...(reasoning ? [{ type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: reasoning }] }] : []),
    ...texts.map((text, index) => ({
      type: 'message',
      role: 'assistant',
      id: `msg_${index}`,
      phase: index === texts.length - 1 ? 'final_answer' : 'commentary',
      content: [{ type: 'output_text', text, annotations: [] }],
    })),
    ...(refusal ? [{ type: 'message', role: 'assistant', id: 'msg_0', content: [{ type: 'refusal', refusal }] }] : []),
    ...getCalls(reply).map(({ id, name, json }, index) => ({
      type: 'function_call',
      id: `fc_${index}`,
      call_id: id,
      name,
      arguments: json,
      status: 'completed',
    })),
  ];
  return createResponsesReply(output, finish && { length: 'max_output_tokens', filter: 'content_filter' }[finish]);
}

function toGoogle(reply: WireReply) {
  const { reasoning, texts = [], finish, rawFinish } = reply;
  const parts = [
    ...(reasoning ? [{ text: reasoning, thought: true }] : []),
    ...texts.map((text) => ({ text })),
    ...getCalls(reply).map(({ id, name, input }) => ({
      functionCall: { id, name, args: input },
      thoughtSignature: 'signature',
    })),
  ];
  const finishReason = rawFinish ?? (finish ? { length: 'MAX_TOKENS', filter: 'SAFETY' }[finish] : 'STOP');
  const json = {
    candidates: [{ content: { role: 'model', parts }, finishReason }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 7 },
  };
  return { json, chunks: [json] };
}

const createErrorBody = (message: string) => ({
  type: 'error',
  error: { message, type: 'invalid_request_error', code: 400, status: 'INVALID_ARGUMENT' },
});

type Server = Awaited<ReturnType<typeof startProviderServer>>;
type EncodedReply = { json: object; chunks: object[] };
/** An error message for a 400, a reply, or a function of the request's body that returns either. */
type WireTurn = string | WireReply | EncodedReply | ((body: any) => string | WireReply | EncodedReply);

/** Responds with server-sent events or with JSON, whichever the request asks for. */
function toResponder(encode: (reply: WireReply) => EncodedReply, turn: WireTurn): Responder {
  return (response, body) => {
    const reply = typeof turn === 'function' ? turn(body) : turn;
    if (typeof reply === 'string') return respondWithJson(createErrorBody(reply), 400)(response, body);
    const { json, chunks } = 'chunks' in reply ? reply : encode(reply);
    const isStream = body.stream || response.req.url!.includes('streamGenerateContent');
    return (isStream ? respondWithStream(chunks, 'close') : respondWithJson(json))(response, body);
  };
}

function defineProvider(
  name: string,
  encode: (reply: WireReply) => EncodedReply,
  createModel: (server: Server) => any,
  overflowMessage: string,
) {
  /** The last turn answers all further requests. */
  async function start(...turns: WireTurn[]) {
    const responders = Array.from({ length: 200 }, (_, index) => toResponder(encode, turns[index] ?? turns.at(-1)!));
    const server = await startProviderServer(...responders);
    const getBody = (index: number) => server.requests.at(index)!.body;
    return {
      model: createModel(server),
      requests: server.requests,
      getBody,
      getText: (index: number) => JSON.stringify(getBody(index)),
    };
  }
  return { name, start, overflowMessage };
}

export const ANTHROPIC = defineProvider(
  'Anthropic',
  toAnthropic,
  (server) => createAnthropic(server)('claude-sonnet-4-5'),
  'prompt is too long: 213462 tokens > 200000 maximum',
);
export const RESPONSES = defineProvider(
  'OpenAI Responses',
  toResponses,
  (server) => createOpenAI(server)('gpt-5'),
  'Your input exceeds the context window of this model.',
);
export const CHAT = defineProvider(
  'OpenAI Chat',
  toChatCompletion,
  (server) => createOpenAI(server).chat('gpt-4o'),
  "This model's maximum context length is 8192 tokens.",
);
export const GOOGLE = defineProvider(
  'Google',
  toGoogle,
  (server) => createGoogleGenerativeAI(server)('gemini-2.5-flash'),
  'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).',
);
export const COMPATIBLE = defineProvider(
  'OpenAI-compatible',
  toChatCompletion,
  (server) => createOpenAICompatible({ ...server, name: 'local' })('local-model'),
  'the request exceeds the available context size, try increasing it',
);

export const PROVIDERS = [ANTHROPIC, RESPONSES, CHAT, GOOGLE, COMPATIBLE];

/** Each runs an agent to its result. */
export const MODES = [
  { mode: 'run', invoke: (target: any, input: unknown, options?: object) => target.run(input, options) },
  { mode: 'stream', invoke: (target: any, input: unknown, options?: object) => target.stream(input, options).result },
];

export const PROVIDER_MODES = PROVIDERS.flatMap((provider) => MODES.map((mode) => ({ ...provider, ...mode })));

export const WEB_SEARCH_BLOCKS = [
  { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'tides' } },
  {
    type: 'web_search_tool_result',
    tool_use_id: 'srvtoolu_1',
    content: [
      {
        type: 'web_search_result',
        url: 'https://example.com/tides',
        title: 'Tides',
        encrypted_content: 'opaque',
        page_age: null,
      },
    ],
  },
];
