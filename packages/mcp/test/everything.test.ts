import { agent } from '@spanloom/agent';
import { mcpTools } from '@spanloom/mcp';
import { outline, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { callToolsViaAgent, createCallingAgent, connect, startEverything, TRANSPORTS } from './servers.ts';

const anyUuid = expect.stringMatching(/^[\da-f-]{36}$/);

describe.each(TRANSPORTS)('server-everything over %s', (transport) => {
  let server, mcp;
  beforeAll(async () => {
    server = await startEverything(transport);
    mcp = await mcpTools(server.options);
  });
  afterAll(async () => {
    await mcp?.close();
    await server.stop();
  });

  test('exposes only the allowed tools, with their schemas', () => {
    expect(new Set(mcp.tools.map(({ name }) => name))).toEqual(new Set(server.options.allow));
    expect(mcp.tools.find(({ name }) => name === 'get-sum').inputSchema.required).toEqual(['a', 'b']);
    expect(mcp.instructions).toContain('Everything');
  });

  test('a call is one span, with every attribute', async () => {
    const telemetry = recordingSink();
    const outputs = await callToolsViaAgent(mcp.tools, [['echo', { message: 'hi' }]], { telemetry, sessionId: 's1' });

    expect(outputs).toEqual([{ type: 'text', value: 'Echo: hi' }]);
    expect(outline(telemetry)).toContain('      node run_tools\n        tools/call echo\n      node call_model');
    const [span] = telemetry.named('tools/call');
    expect(span.kind).toBe('client');
    expect(span.content).toEqual({
      'gen_ai.tool.call.arguments': { message: 'hi' },
      'gen_ai.tool.call.result': 'Echo: hi',
    });
    expect(span.attributes).toEqual({
      'mcp.method.name': 'tools/call',
      'mcp.protocol.version': '2025-11-25',
      'jsonrpc.request.id': expect.stringMatching(/^\d+$/),
      'network.transport': transport === 'stdio' ? 'pipe' : 'tcp',
      ...(transport !== 'stdio' && { 'server.address': '127.0.0.1', 'server.port': server.port }),
      ...(transport === 'http' && { 'mcp.session.id': anyUuid }),
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.agent.name': 'caller',
      'gen_ai.conversation.id': 's1',
      'session.id': 's1',
      'gen_ai.tool.name': 'echo',
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.description': expect.stringMatching(/echo/i),
      'gen_ai.tool.call.id': expect.any(String),
      'spanloom.tool.call.status': 'success',
    });
  });

  test('an error result reaches the model, and is a tool_error', async () => {
    const telemetry = recordingSink();
    const outputs = await callToolsViaAgent(mcp.tools, [['get-sum', { a: 'one', b: 2 }]], { telemetry });

    expect(outputs).toEqual([{ type: 'error-text', value: expect.stringContaining('expected number') }]);
    const [{ attributes }] = telemetry.named('tools/call');
    expect(attributes).toMatchObject({ 'error.type': 'tool_error', 'spanloom.tool.call.status': 'error' });
    expect(attributes).not.toHaveProperty(['error.message']);
  });

  test('structured results and images keep their form', async () => {
    const [weather, picture] = await callToolsViaAgent(mcp.tools, [
      ['get-structured-content', { location: 'Chicago' }],
      ['get-tiny-image'],
    ]);

    expect(weather).toMatchObject({ type: 'json', value: { temperature: expect.any(Number) } });
    expect(picture.value.find(({ type }) => type === 'file')).toMatchObject({
      mediaType: 'image/png',
      data: { type: 'data', data: expect.stringMatching(/^iVBOR/) },
    });
  });

  test('progress notifications become events of the run', async () => {
    const events = [];
    const { stream } = createCallingAgent(mcp.tools, ['trigger-long-running-operation', { duration: 0.1, steps: 2 }]);
    for await (const event of stream('go')) if (event.type === 'custom') events.push(event.data);

    expect(events[0]).toEqual({ progress: 1, total: 2 });
  });

  test("prompt and resource requests join the calling handler's trace", async () => {
    const model = scriptedModel([says('Sunny.')]);
    const forecaster = agent('forecaster', { model });
    const step = executor('step', async (city, ctx) => {
      const { input } = await mcp.getPrompt('args-prompt', { city }, ctx);
      await ctx.run('forecast', forecaster, input);
      return (await mcp.readResource('demo://resource/dynamic/text/7', ctx)).contents[0].text;
    });
    const telemetry = recordingSink();
    const { output } = await workflow('flow', { start: step, output: step }).run('Oslo', { telemetry, userId: 'u1' });

    expect(output).toContain('Resource 7');
    expect(model.calls[0].prompt).toEqual([
      { role: 'user', content: [{ type: 'text', text: expect.stringContaining('Oslo') }] },
    ]);
    const parentSpanId = telemetry.named('executor.process step')[0].spanId;
    expect(telemetry.named('prompts/get args-prompt')).toMatchObject([
      {
        parentSpanId,
        kind: 'client',
        attributes: { 'gen_ai.prompt.name': 'args-prompt', 'user.id': 'u1', 'jsonrpc.request.id': expect.any(String) },
      },
    ]);
    expect(telemetry.named('resources/read')).toMatchObject([
      { name: 'resources/read', parentSpanId, content: { 'mcp.resource.uri': 'demo://resource/dynamic/text/7' } },
    ]);
    expect(telemetry.faults()).toEqual([]);
  });

  test('lists prompts, resources and templates', async () => {
    expect(await mcp.listPrompts()).toContainEqual(expect.objectContaining({ name: 'simple-prompt' }));
    expect((await mcp.listResources())[0].uri).toMatch(/^demo:/);
    expect((await mcp.listResourceTemplates())[0].uriTemplate).toContain('{resourceId}');
  });

  test('a JSON-RPC error keeps its code', async () => {
    const telemetry = recordingSink();
    await expect(mcp.getPrompt('absent', {}, { telemetry })).rejects.toMatchObject({ code: '-32602' });
    expect(telemetry.spans[0].attributes).toMatchObject({ 'error.type': '-32602', 'rpc.status_code': '-32602' });
  });

  test('allow also restricts direct calls', async () => {
    await expect(mcp.callTool('get-annotated-message')).rejects.toMatchObject({ code: 'unknown_tool' });
  });
});

test('a call fails if the server of its resumable stream is killed', async () => {
  const server = await startEverything('http');
  onTestFinished(server.stop);
  const { tools } = await connect(server.options);
  const { stream, getOutputs } = createCallingAgent(tools, [
    'trigger-long-running-operation',
    { duration: 100, steps: 1000 },
  ]);
  for await (const event of stream('go')) if (event.type === 'custom') await server.stop();

  expect(getOutputs()).toEqual([
    { type: 'error-text', value: expect.stringContaining('closed the connection before it responded') },
  ]);
});
