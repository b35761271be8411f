// Every path by which text from a user, a model or a tool enters a run. Each function passes a marker through one.
import { agent, node, strategy, tool, toolContent, ToolError, traceModel } from '@spanloom/agent';
import { mcpServer, mcpTools } from '@spanloom/mcp';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, memoryStore, sendTo, workflow } from '@spanloom/workflow';
import { z } from 'zod';
import { AI_SDK_CONTENT_PATHS, AI_SDK_NEVER_EXPORTED_PATHS } from './privacy-ai-sdk-paths.ts';
import { startProviderModel } from './privacy-backends.ts';
import { FOREIGN_PATHS } from './privacy-foreign-paths.ts';

export interface MarkedInput {
  /** Contains the marker. */
  readonly secret: string;
  /** Any value with the marker somewhere in it. */
  readonly value: unknown;
  /** Runs a workflow or an agent, streamed or not, and returns the result or the error. */
  readonly run: (runnable: any, input: unknown, options?: object) => Promise<any>;
  readonly stream: MarkedInput['run'];
  readonly telemetry: any;
}

const RETRY = { attempts: 2, delay: 0 };
const createEcho = (id) => executor(id, (message: any) => message);
const createWorkflow = (start, edges: any[] = [], output = start) => workflow('flow', { start, edges, output });
const createStep = (handler, options?) => createWorkflow(executor('step', handler, options));
const createThrower = (thrown) => (): never => {
  throw thrown;
};

/** A schema whose error message quotes the data, as hand-written ones do. */
const createQuotingSchema = (secret) => z.unknown().refine(() => false, { message: `not ${secret}`, path: [secret] });

function createTwoSteps(edge, b = createEcho('b')) {
  const a = createEcho('a');
  return createWorkflow(a, [edge(from(a), b)], b);
}

function createToolAgent(options, call = calls('look', { query: 'q' })) {
  const look = tool('look', { input: z.object({ query: z.string() }), ...options });
  const model = scriptedModel(({ prompt }) => (prompt.at(-1)?.role === 'tool' ? says('Done.') : call));
  return agent('helper', { model, tools: [look] });
}

const createScriptedAgent = (text, options = {}) =>
  agent('helper', { model: scriptedModel(() => says(text)), ...options });

async function createProviderAgent(response, settings?) {
  return agent('helper', { model: await startProviderModel(response, settings), retry: RETRY });
}

async function runAndResume({ run, telemetry }: MarkedInput, runnable, runInput, getAnswers: (id: string) => object) {
  const store = memoryStore();
  const { runId, requests } = await run(runnable, runInput, { store });
  return runnable.resume(runId, getAnswers(requests[0].id), { store, telemetry }).catch((error) => error);
}

/** Calls a tool over MCP, with both ends traced. */
async function callOverMcp({ run, telemetry }: MarkedInput, serve, call) {
  const look = tool('look', { input: z.object({ query: z.string() }), run: serve });
  await using server = mcpServer({ name: 'remote', tools: [look], telemetry });
  await using remote = await mcpTools({ url: (await server.listen()).url });
  return await run(agent('helper', { model: scriptedModel([call, says('Done.')]), tools: remote.tools }), 'Hi');
}

type Paths = Record<string, (input: MarkedInput) => Promise<unknown>>;

/** A destination with `full` content receives these. */
export const CONTENT_PATHS: Paths = {
  ...FOREIGN_PATHS,
  ...AI_SDK_CONTENT_PATHS,
  'the input, messages and output': ({ run, value }) =>
    run(
      createTwoSteps((a, b) => a.to(b)),
      value,
    ),
  'messages that are yielded': ({ run, value }) =>
    run(
      createStep(async function* () {
        yield value;
      }),
      0,
    ),
  'a join': ({ run, value }) => {
    const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(createEcho) as any[];
    return run(createWorkflow(a, [from(a).to(b, c), join({ b, c }).to(d)], d), value);
  },
  'the items of forEach': ({ run, value }) =>
    run(createWorkflow(forEach(createEcho('item'), { trace: 'linked' })), [value, value]),
  'a failed item of forEach': ({ run, secret }) =>
    run(createWorkflow(forEach(executor('item', createThrower(new Error(secret))), { onError: 'collect' })), [1]),
  'a message that claims a type': ({ run, secret }) =>
    run(
      createTwoSteps((a, b) => a.to(b)),
      { type: secret, constructor: { name: secret }, [Symbol.toStringTag]: secret },
    ),
  'a discriminant that no case has': ({ run, secret }) =>
    run(
      createTwoSteps((a, b) => a.switch('kind', { known: b })),
      { kind: secret },
    ),
  'a name that a selector returns': ({ run, secret }) =>
    run(
      createTwoSteps((a, b) => a.select({ b }, () => [secret])),
      0,
    ),
  'a target that is taken from the data': ({ run, secret }) => {
    const router = executor('router', (text: string) => sendTo(text, text));
    return run(createWorkflow(router, [(from(router) as any).to(createEcho('b'))]), secret);
  },
  'a condition that throws': ({ run, secret }) =>
    run(
      createTwoSteps((a, b) => a.when(createThrower(new Error(secret))).to(b)),
      0,
    ),
  'a type mismatch': ({ run, secret }) =>
    run(
      createTwoSteps(
        (a, b) => a.to(b),
        executor('strict', () => 0, { input: createQuotingSchema(secret) }),
      ),
      0,
    ),
  'an input that its schema rejects': ({ run, secret }) =>
    run(
      createStep(() => 0, { input: createQuotingSchema(secret) }),
      secret,
    ),
  'a thrown value': ({ run, secret }) => run(createStep(createThrower(secret), { retry: RETRY }), 0),
  'a thrown object': ({ run, secret }) =>
    run(
      createStep(createThrower({ name: secret, message: secret, code: `no ${secret}`, constructor: { name: secret } })),
      0,
    ),
  'an error, its name and its causes': ({ run, secret, value }) =>
    run(
      createStep(
        createThrower(Object.assign(new AggregateError([value], secret, { cause: value }), { name: secret })),
        {
          retry: RETRY,
        },
      ),
      0,
    ),
  'an error in a sub-workflow': ({ run, secret }) =>
    run(createWorkflow(createStep(createThrower(new Error(secret)))), 0),
  'a state key with two writers': ({ run, secret }) => {
    const [b, c] = ['b', 'c'].map((id) => executor(id, (_: any, ctx) => ctx.state.set(secret, id))) as any[];
    const a = createEcho('a');
    return run(createWorkflow(a, [from(a).to(b, c)]), 0);
  },
  'state that cannot be saved': ({ run, secret }) =>
    run(
      createStep((_, ctx) => ctx.state.set(secret, { [secret]: () => {} })),
      0,
      { store: memoryStore() },
    ),
  'the key of two different children': ({ run, secret }) =>
    run(
      createStep((_, ctx) => Promise.all([ctx.run(secret, createEcho('a'), 1), ctx.run(secret, createEcho('b'), 2)])),
      0,
      { store: memoryStore() },
    ),
  'an answer': (input) =>
    runAndResume(
      input,
      createStep((_, ctx) => ctx.request('ask')),
      0,
      (id) => ({ [id]: input.secret }),
    ),
  'a deadline that passed': async ({ run, secret, telemetry }) => {
    const store = memoryStore();
    const flow = createStep((_, ctx) => ctx.request(secret, secret, { deadline: new Date(Date.now() - 1) }));
    await run(flow, secret, { store });
    return flow.sweep({ store, telemetry });
  },
  'a store that fails': ({ run, secret }) => {
    const store: any = memoryStore();
    const flow = createStep(() => ((store['~backend'].write = createThrower(new Error(secret))), secret));
    return run(flow, 0, { store, lease: 5 });
  },
  'a prompt': ({ run, secret }) => run(createScriptedAgent('Hi.'), secret, { store: memoryStore(), sessionId: 's1' }),
  instructions: ({ run, secret }) => run(createScriptedAgent('Hi.', { instructions: secret }), 'Hi'),
  'a file and its URL': ({ run, secret }) => {
    const data = new URL(`https://files.example/${encodeURIComponent(secret)}`);
    return run(createScriptedAgent('Hi.'), [
      { role: 'user', content: [{ type: 'file', data, filename: secret, mediaType: `text/${secret}` }] },
    ]);
  },
  'a reply and its reasoning': ({ run, secret }) =>
    run(
      agent('helper', { model: scriptedModel([[{ parts: [{ type: 'reasoning', text: secret }] }, says(secret)]]) }),
      'Hi',
    ),
  'a reply that is not the structured output': ({ run, secret }) =>
    run(
      createScriptedAgent(JSON.stringify({ [secret]: secret }), { output: z.strictObject({ total: z.number() }) }),
      'Hi',
    ),
  'a verdict of moderation': ({ run, secret }) =>
    run(
      createScriptedAgent('Hi.', { moderation: () => ({ flagged: true, reason: secret, categories: [secret] }) }),
      'Hi',
    ),
  "a node's input and output": ({ run, secret }) => {
    const only = node('only', () => secret);
    return run(
      createScriptedAgent('Hi.', { strategy: strategy('plain', { start: only, edges: [], output: only }) }),
      'Hi',
    );
  },
  "a tool's arguments": ({ run, secret }) =>
    run(createToolAgent({ run: () => 0 }, calls('look', { query: secret })), 'Hi'),
  'arguments that are truncated': ({ run, secret }) =>
    run(createToolAgent({ run: () => 0 }, calls('look', `{"query":"${secret}`)), 'Hi'),
  'arguments that are invalid': ({ run, secret }) =>
    run(createToolAgent({ input: z.strictObject({}), run: () => 0 }, calls('look', { [secret]: 1 })), 'Hi'),
  "a tool's result": ({ run, secret, value }) => run(createToolAgent({ run: () => ({ secret, value }) }), 'Hi'),
  "a tool's content": ({ run, secret }) =>
    run(createToolAgent({ run: () => toolContent([{ type: 'text', text: secret }]) }), 'Hi'),
  "a tool's error": ({ run, secret }) =>
    run(createToolAgent({ run: createThrower(new Error(secret)), retry: RETRY }), 'Hi'),
  'an error that is meant for the model': ({ run, secret }) =>
    run(createToolAgent({ run: createThrower(new ToolError(secret)) }), 'Hi'),
  'a model-generated tool name': ({ run, secret }) => run(createToolAgent({ run: () => 0 }, calls(secret)), 'Hi'),
  "a sub-agent's task": ({ run, secret }) => {
    const model = scriptedModel([calls('helper', { task: secret }), says('Done.')]);
    return run(agent('lead', { model, tools: [createScriptedAgent(secret).asTool({ description: 'Helps' })] }), 'Hi');
  },
  "an MCP tool's arguments and result": (input) =>
    callOverMcp(input, ({ query }) => query, calls('look', { query: input.secret })),
  "an MCP tool's error": (input) =>
    callOverMcp(input, createThrower(new ToolError(input.secret)), calls('look', { query: 'q' })),
  'the reason of a denial': (input) =>
    runAndResume(input, createToolAgent({ run: () => 0, needsApproval: true }), 'Hi', (id) => ({
      [id]: { approved: false, reason: input.secret },
    })),
  "an approver's edit": (input) =>
    runAndResume(input, createToolAgent({ run: () => 0, needsApproval: true, allowEdit: true }), 'Hi', (id) => ({
      [id]: { approved: true, input: { query: input.secret } },
    })),
  "a provider's error body": async ({ run, secret }) =>
    run(
      await createProviderAgent({
        status: 400,
        body: { error: { message: secret, type: secret, param: secret, code: secret } },
      }),
      'Hi',
    ),
  "a provider's error that is retried": async ({ run, secret }) =>
    run(await createProviderAgent({ status: 503, body: { error: { message: secret, code: secret } } }), 'Hi'),
  'an error in a stream': async ({ secret, stream }) => {
    const helper = await createProviderAgent({
      body: `data: ${JSON.stringify({ error: { message: secret, type: secret, code: secret } })}\n\n`,
    });
    return stream(helper, 'Hi');
  },
  'a model that fails over to another': ({ run, secret }) =>
    run(
      createScriptedAgent('Hi.', {
        model: scriptedModel([new Error(secret)]),
        fallback: [scriptedModel([says('Hi.')])],
      }),
      'Hi',
    ),
  'a model that is traced alone': async ({ secret, telemetry }) =>
    traceModel(scriptedModel([says(secret)]), telemetry).doGenerate({
      prompt: [{ role: 'user', content: [{ type: 'text', text: secret }] }],
    }),
};

/** No policy exports these. */
export const NEVER_EXPORTED_PATHS: Paths = {
  ...AI_SDK_NEVER_EXPORTED_PATHS,
  context: ({ run, value }) =>
    run(createToolAgent({ run: (_, ctx) => ctx.context.value !== undefined }), 'Hi', { context: { value } }),
  'state and its keys': ({ run, secret, value }) =>
    run(
      createStep((_, ctx) => ctx.state.set(secret, value)),
      0,
    ),
  'a custom event': ({ run, value }) =>
    run(
      createStep((_, ctx) => ctx.emit(value)),
      0,
    ),
  'the key and result of once': ({ run, secret }) =>
    run(
      createStep(async (_, ctx) => (await ctx.once(secret, () => secret)).length),
      0,
      { store: memoryStore() },
    ),
  'the key of a child that fails': ({ run, secret }) =>
    run(
      createStep((_, ctx) =>
        ctx.run(secret, createWorkflow(executor('child', () => new Promise(() => {}), { timeout: 1 })), 0),
      ),
      0,
    ),
  'the key and payload of a request': (input) =>
    runAndResume(
      input,
      createStep((_, ctx) => ctx.request(input.secret, input.secret)),
      0,
      (id) => ({ [id]: true }),
    ),
  'a request without a store': ({ run, secret }) =>
    run(
      createStep((_, ctx) => ctx.request(secret, secret)),
      0,
    ),
  'an answer that its schema rejects': (input) =>
    runAndResume(
      input,
      createStep((_, ctx) => ctx.request('ask', 0, { schema: createQuotingSchema(input.secret) })),
      0,
      (id) => ({ [id]: input.secret }),
    ),
  'an answer to an unknown request': (input) =>
    runAndResume(
      input,
      createStep((_, ctx) => ctx.request('ask')),
      0,
      () => ({ [input.secret]: true }),
    ),
  'the reason of an abort': ({ run, value }) => {
    const abort = new AbortController();
    return run(createToolAgent({ run: () => abort.abort(value) }), 'Hi', { signal: abort.signal });
  },
  "a model's headers and options": ({ run, secret }) =>
    run(
      createScriptedAgent('Hi.', {
        headers: { authorization: secret },
        providerOptions: { scripted: { user: secret } },
      }),
      'Hi',
    ),
  "a provider's reply that is not JSON": async ({ run, secret }) =>
    run(await createProviderAgent({ body: `data: ${secret}\n\n` }), 'Hi'),
  "the query of a file's URL": ({ run, secret }) => {
    const data = new URL(`https://files.example/scan.pdf?${new URLSearchParams({ ticket: secret })}`);
    return run(createScriptedAgent('Hi.'), [
      { role: 'user', content: [{ type: 'file', data, mediaType: 'application/pdf' }] },
    ]);
  },
  "a provider's own finish reason": async ({ run, secret }) =>
    run(
      await createProviderAgent({
        body: { choices: [{ message: { role: 'assistant', content: 'Hi.' }, finish_reason: secret }] },
      }),
      'Hi',
    ),
};
