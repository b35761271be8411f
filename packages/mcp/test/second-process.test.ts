import { startCollector } from '@spanloom/collector';
import { mcpTools } from '@spanloom/mcp';
import { createTelemetry, otlp } from '@spanloom/node';
import { outline, recordingSink } from '@spanloom/testing';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { callToolsViaAgent, createCallingAgent, isAlive, startSpanloomServer, TRANSPORTS } from './servers.ts';

const MARKER = 'zebracorn';
const MCP_BUCKETS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];

describe.each([
  ...TRANSPORTS.map((transport) => [transport, 'initialize', '2025-11-25']),
  ['stdio', 'auto', '2026-07-28'],
  ['http', 'auto', '2026-07-28'],
])('a Spanloom server over %s, with negotiation %s', (transport, negotiation, revision) => {
  let collector, server, mcp, outputs, spans;
  const getStatus = async () => (await mcp.callTool('status')).structuredContent;

  beforeAll(async () => {
    collector = await startCollector();
    server = await startSpanloomServer(transport, collector.url);
    mcp = await mcpTools({ ...server.options, negotiation, meta: { 'example.com/tenant': 'acme' } });
    const telemetry = createTelemetry({ serviceName: 'client', to: [otlp({ url: collector.url })] });
    const toolCalls = [
      ['poet', { task: MARKER }],
      ['word_count', { text: `a ${MARKER} b` }],
      ['reject', { text: MARKER }],
      ['crash', { text: MARKER }],
      ['shout', { text: 7 }],
    ];
    outputs = await callToolsViaAgent(mcp.tools, toolCalls, { telemetry });
    await Promise.all([telemetry.shutdown(), mcp.callTool('flush')]);
    spans = collector.spans();
  });
  afterAll(async () => {
    await mcp?.close();
    await server.stop();
    await collector.close();
  });

  test('the model receives each result, and only the type of a thrown error', () => {
    expect(outputs).toEqual([
      { type: 'text', value: 'An ODE.' },
      { type: 'json', value: { words: 3 } },
      { type: 'error-text', value: `No ${MARKER} today.` },
      { type: 'error-text', value: 'The tool failed with RangeError.' },
      { type: 'error-text', value: expect.stringContaining('text: Invalid input') },
    ]);
  });

  test('both processes produce one trace, without content', () => {
    const { traceId } = spans.find(({ name }) => name === 'create_agent caller');
    const sortedSpans = spans
      .filter((span) => span.traceId === traceId && span.name !== 'workflow.build')
      .toSorted((a, b) => Number(a.start - b.start));
    expect(outline(sortedSpans)).toBe(`create_agent caller
  invoke_agent caller
    strategy tool_loop
      node call_model
        chat scripted
      node run_tools
        tools/call poet
          tools/call poet
            invoke_agent poet
              strategy tool_loop
                node call_model
                  chat scripted
                node run_tools
                  execute_tool shout
                node call_model
                  chat scripted
        tools/call word_count
          tools/call word_count
            workflow.run
              executor.process split
                message.send
              edge_group.process SingleEdgeGroup [delivered] <- split
              executor.process count <- split
        tools/call reject [error: tool_error]
          tools/call reject [error: tool_error]
        tools/call crash [error: tool_error]
          tools/call crash [error: RangeError]
        tools/call shout [error: tool_error]
          tools/call shout [validation_failed, error: invalid_arguments]
      node call_model
        chat scripted`);
    expect(collector.rawBytes().includes(MARKER)).toBe(false);
  });

  test('both sides record the same request id and revision', () => {
    const [clientSpan, serverSpan] = ['client', 'server'].map((kind) =>
      spans.find((span) => span.name === 'tools/call poet' && span.kind === kind),
    );
    expect(serverSpan.resource['service.name']).toBe('server');
    expect(clientSpan.attributes['mcp.protocol.version']).toBe(revision);
    expect(serverSpan.attributes).toMatchObject({
      'mcp.method.name': 'tools/call',
      'mcp.protocol.version': revision,
      'jsonrpc.request.id': clientSpan.attributes['jsonrpc.request.id'],
      'network.transport': transport === 'stdio' ? 'pipe' : 'tcp',
      'gen_ai.tool.name': 'poet',
    });
  });

  test.each(['client', 'server'])('mcp.%s.operation.duration is exported', (side) => {
    const metric = collector.metric(`mcp.${side}.operation.duration`);
    const findPoint = (name) => metric.points.find(({ attributes }) => attributes['gen_ai.tool.name'] === name);
    const hasAddress = transport === 'http' || (transport === 'sse' && side === 'client');

    expect(metric).toMatchObject({ type: 'histogram', unit: 's' });
    expect(findPoint('poet')).toMatchObject({ count: 1, bounds: MCP_BUCKETS });
    expect(findPoint('poet').attributes).toEqual({
      'mcp.method.name': 'tools/call',
      'mcp.protocol.version': revision,
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'poet',
      'network.transport': transport === 'stdio' ? 'pipe' : 'tcp',
      ...(hasAddress && { 'server.address': '127.0.0.1', 'server.port': server.port }),
    });
    expect(findPoint('reject').attributes['error.type']).toBe('tool_error');
  });

  test('a call counts as one tool call, on the client only', () => {
    const counts = collector.metrics().filter(({ name }) => name === 'spanloom.gen_ai.client.tool.call.count');
    const findPoetPoints = (service) =>
      counts
        .findLast(({ resource }) => resource['service.name'] === service)
        .points.filter(({ attributes }) => attributes['gen_ai.tool.name'] === 'poet');
    expect(findPoetPoints('client')).toMatchObject([{ value: 1, attributes: { 'gen_ai.provider.name': 'spanloom' } }]);
    expect(findPoetPoints('server')).toEqual([]);
  });

  test('concurrent calls each send their own traceparent, and keep other _meta keys', async () => {
    const telemetry = recordingSink();
    const metas = await callToolsViaAgent(mcp.tools, [['meta'], ['meta']], {
      telemetry,
      sessionId: 's1',
      userId: 'u1',
    });

    expect(metas.map(({ value }) => value)).toEqual(
      telemetry.named('tools/call meta').map(({ traceId, spanId, attributes }) => ({
        traceparent: `00-${traceId}-${spanId}-01`,
        progressToken: Number(attributes['jsonrpc.request.id']),
        'example.com/tenant': 'acme',
      })),
    );
    expect(metas[0].value.traceparent).not.toBe(metas[1].value.traceparent);
  });

  test('an abort propagates to the tool in the other process, and is not an error', async () => {
    const telemetry = recordingSink();
    let progress;
    for await (const event of createCallingAgent(mcp.tools, ['wait']).stream('go', { telemetry })) {
      if (event.type !== 'custom') continue;
      progress = event.data;
      break;
    }

    expect(progress).toEqual({ progress: 1, message: 'waiting' });
    expect(telemetry.named('tools/call')).toMatchObject([
      { ends: 1, failure: undefined, attributes: { 'spanloom.outcome': 'cancelled' } },
    ]);
    await vi.waitFor(async () => expect((await getStatus()).abortCount).toBe(1), 10_000);
  });

  test('a server that is killed during a call causes a tool error, and leaves no process', async () => {
    const { pid } = await getStatus();
    const telemetry = recordingSink();
    const { stream, getOutputs } = createCallingAgent(mcp.tools, ['wait']);
    const runStream = stream('go', { telemetry });
    for await (const event of runStream) if (event.data?.message === 'waiting') process.kill(pid, 'SIGKILL');

    expect((await runStream.result).output).toBe('done');
    expect(getOutputs()).toEqual([
      { type: 'error-text', value: expect.stringMatching(/MCP server .* before it responded/) },
    ]);
    expect(telemetry.named('tools/call')[0].attributes['error.type']).toBe('mcp_connection_lost');
    expect(telemetry.faults()).toEqual([]);
    // The kernel closes a killed process's sockets one by one. Until it has exited, its listening socket may still
    // accept a connection and then reset it, which the client correctly reports as mcp_connection_lost.
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 10_000);
    await expect(mcp.callTool('status')).rejects.toMatchObject({
      code: transport === 'stdio' ? 'mcp_connection_lost' : 'mcp_unreachable',
    });
  });
});
