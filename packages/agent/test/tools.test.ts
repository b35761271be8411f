import { agent, runTool, tool, ToolError } from '@spanloom/agent';
import { calls, outline, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { memoryStore, safeToShow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { collectEvents, rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { findOrder, formatPrompt, getAttributeValues } from './support/helpers.ts';

const orderSchema = z.object({ id: z.string() });

test('the default loop produces the documented span tree, attributes and events', async () => {
  const model = scriptedModel([
    [calls('find_order', { id: 'A7' }), calls('find_order', { id: 'B2' })],
    says('Both left.'),
  ]);
  const support = agent('support', { model, description: 'Helps', instructions: 'Be brief.', tools: [findOrder] });
  const telemetry = recordingSink();
  const events = await collectEvents(support.stream('Where?', { telemetry, runId: 'run-1' }));

  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "create_agent support
      invoke_agent support
        strategy tool_loop
          node call_model
            chat scripted
          node run_tools
            execute_tool find_order
            execute_tool find_order
          node call_model
            chat scripted"
  `);
  expect(telemetry.spans.filter(({ attributes }) => attributes['gen_ai.conversation.id'] !== 'run-1')).toEqual([]);
  const getSpanFields = (name: string) => ({
    ...telemetry.named(name)[0]!.attributes,
    ...telemetry.named(name)[0]!.content,
  });
  expect(getSpanFields('invoke_agent')).toMatchInlineSnapshot(`
    {
      "gen_ai.agent.description": "Helps",
      "gen_ai.agent.id": "support",
      "gen_ai.agent.name": "support",
      "gen_ai.conversation.id": "run-1",
      "gen_ai.input.messages": [
        {
          "parts": [
            {
              "content": "Where?",
              "type": "text",
            },
          ],
          "role": "user",
        },
      ],
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.output.messages": [
        {
          "finish_reason": "stop",
          "parts": [
            {
              "content": "Both left.",
              "type": "text",
            },
          ],
          "role": "assistant",
        },
      ],
      "gen_ai.output.type": "text",
      "gen_ai.provider.name": "scripted",
      "gen_ai.request.model": "scripted",
      "gen_ai.response.finish_reasons": [
        "stop",
      ],
      "gen_ai.system_instructions": [
        {
          "content": "Be brief.",
          "type": "text",
        },
      ],
      "spanloom.outcome": "completed",
      "spanloom.run.id": "run-1",
      "spanloom.usage.input_tokens": 20,
      "spanloom.usage.output_tokens": 10,
    }
  `);
  expect(getSpanFields('execute_tool')).toMatchInlineSnapshot(`
    {
      "gen_ai.agent.name": "support",
      "gen_ai.conversation.id": "run-1",
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.call.arguments": {
        "id": "A7",
      },
      "gen_ai.tool.call.id": "call_1",
      "gen_ai.tool.call.result": {
        "id": "A7",
        "status": "shipped",
      },
      "gen_ai.tool.description": "Look up an order",
      "gen_ai.tool.name": "find_order",
      "gen_ai.tool.type": "function",
      "spanloom.tool.call.status": "success",
    }
  `);
  expect(telemetry.named('chat')[0]!.kind).toBe('client');
  expect(events.map(({ type }) => type).join(' ')).toMatchInlineSnapshot(
    `"run-start executor-start model-start model-end executor-end executor-start tool-call tool-call tool-result tool-result executor-end executor-start model-start text-delta text-delta model-end executor-end output run-end"`,
  );
  expect(formatPrompt(model.calls[1]!)).toMatchInlineSnapshot(`
    [
      "system: Be brief.",
      "user: Where?",
      "assistant: find_order({"id":"A7"})",
      "assistant: find_order({"id":"B2"})",
      "tool: {"id":"A7","status":"shipped"}",
      "tool: {"id":"B2","status":"shipped"}",
    ]
  `);
});

test('the tool calls of one reply run concurrently', async () => {
  const second = Promise.withResolvers<string>();
  const tools = [tool('a', { run: () => second.promise }), tool('b', { run: () => second.resolve('after b') })];
  const model = scriptedModel([[calls('a'), calls('b')], says('Done')]);
  await agent('both', { model, tools }).run('Go');
  expect(formatPrompt(model.calls[1]!)).toContain('tool: after b');
});

test.each([
  ['truncated JSON', calls('find_order', '{"id":"A'), 'find_order', 'validation_failed', /not valid JSON/],
  ['null', calls('find_order', 'null'), 'find_order', 'validation_failed', /must be a JSON object/],
  ['an array', calls('find_order', '["A7"]'), 'find_order', 'validation_failed', /must be a JSON object/],
  ['an invalid field', calls('find_order', { id: 7 }), 'find_order', 'validation_failed', /id: .*expected string/],
  ['an unknown tool name', calls('drop_tables'), 'unknown', 'error', /no tool named "drop_tables".*find_order/],
])(
  '%s executes no tool, and the model receives the error until maxTurns is reached',
  async (_, invalidCall, name, status, expectedMessage) => {
    const run = vi.fn();
    const [model, telemetry] = [scriptedModel(() => invalidCall), recordingSink()];
    const support = agent('support', { model, maxTurns: 2, tools: [tool('find_order', { input: orderSchema, run })] });
    await expect(support.run('Go', { telemetry })).rejects.toMatchObject({ code: 'max_turns' });
    expect(run).not.toHaveBeenCalled();
    expect(model.calls).toHaveLength(2);
    expect(formatPrompt(model.calls[1]!).at(-1)).toMatch(expectedMessage);
    expect(getAttributeValues(telemetry, `execute_tool ${name}`, 'spanloom.tool.call.status')).toEqual([
      status,
      status,
    ]);
    expect(JSON.stringify(telemetry.spans.map((span) => [span.name, span.attributes]))).not.toContain('drop_tables');
  },
);

test.each([
  [new RangeError('ada@example.com'), 'The tool failed with RangeError.'],
  [safeToShow(new RangeError('Out of stock')), 'The tool failed with RangeError: Out of stock'],
  [new ToolError('Order A7 is closed'), 'Order A7 is closed'],
])('the model receives the message of a thrown error only if it is marked safe: %s', async (error, expectedMessage) => {
  const model = scriptedModel([calls('break'), says('Sorry')]);
  const broken = tool('break', { run: () => Promise.reject(error) });
  expect((await agent('a', { model, tools: [broken] }).run('Go')).output).toBe('Sorry');
  expect(formatPrompt(model.calls[1]!).at(-1)).toBe(`tool: ${expectedMessage}`);
});

test("a tool's timeout aborts its signal, and the run continues", async () => {
  const model = scriptedModel([calls('slow'), says('It is slow')]);
  const slow = tool('slow', { timeout: 5, run: (_, { signal }) => rejectOnAbort(signal) });
  const telemetry = recordingSink();
  expect((await agent('a', { model, tools: [slow] }).run('Go', { telemetry })).status).toBe('completed');
  expect(getAttributeValues(telemetry, 'execute_tool', 'error.type')).toEqual(['timeout']);
});

test('a tool result that is not valid JSON data is converted for the model', async () => {
  const value: Record<string, unknown> = { big: 10n, set: new Set([1]), map: new Map([['a', 1]]) };
  value.self = value;
  const model = scriptedModel([calls('non_json'), says('Done')]);
  await agent('a', { model, tools: [tool('non_json', { run: () => value })] }).run('Go');
  expect(formatPrompt(model.calls[1]!).at(-1)).toBe('tool: {"big":"10","set":[1],"map":{"a":1},"self":"[Circular]"}');
});

test('runTool validates, runs and traces one call', async () => {
  const telemetry = recordingSink();
  expect(await runTool(findOrder, { id: 'A7' }, { telemetry })).toMatchObject({ output: { value: { id: 'A7' } } });
  expect(await runTool(findOrder, {})).toMatchObject({ isError: true });
  expect(outline(telemetry)).toBe('execute_tool find_order');
});

describe('approval', () => {
  async function runUntilPaused(options: { allowEdit?: boolean } = {}) {
    const [pay, mail] = [vi.fn(({ id }: { id: string }) => `paid ${id}`), vi.fn(() => 'sent')];
    const model = scriptedModel([[calls('refund', { id: 'A7' }), calls('mail')], says('Done')]);
    const refund = tool('refund', { input: orderSchema, needsApproval: ({ id }) => id === 'A7', run: pay, ...options });
    const support = agent('support', { model, tools: [refund, tool('mail', { run: mail })] });
    const run = { store: memoryStore(), telemetry: recordingSink() };
    const result = await support.run('Refund me', run);
    const answer = (value: unknown) => support.resume(result.runId, { [result.requests![0]!.id]: value }, run);
    return { pay, mail, model, result, answer, telemetry: run.telemetry };
  }

  test('pauses only that call, and the resume repeats nothing', async () => {
    const { pay, mail, result, answer, telemetry } = await runUntilPaused();
    expect(result.requests).toEqual([
      {
        id: expect.any(String),
        createdAt: expect.any(Date),
        toolCallId: 'call_1',
        payload: { tool: 'refund', input: { id: 'A7' } },
      },
    ]);
    expect([pay.mock.calls.length, mail.mock.calls.length]).toEqual([0, 1]);
    expect(await answer({ approved: true })).toMatchObject({ output: 'Done', usage: { inputTokens: 20 } });
    expect([pay.mock.calls.length, mail.mock.calls.length]).toEqual([1, 1]);
    expect(outline(telemetry)).toMatchInlineSnapshot(`
      "create_agent support [paused]
        invoke_agent support [paused]
          strategy tool_loop [paused]
            node call_model
              chat scripted
            node run_tools [paused]
              execute_tool refund [paused]
              execute_tool mail
          invoke_agent support
            strategy tool_loop
              node run_tools
                execute_tool refund
              node call_model
                chat scripted"
    `);
  });

  test('a denial passes the reason to the model', async () => {
    const { pay, model, answer, telemetry } = await runUntilPaused();
    await answer({ approved: false, reason: 'Too late' });
    expect(pay).not.toHaveBeenCalled();
    expect(formatPrompt(model.calls[1]!)).toContain('tool: The call was not approved: Too late');
    expect(getAttributeValues(telemetry, 'execute_tool refund', 'spanloom.tool.call.status').at(-1)).toBe('denied');
  });

  test('an edited input requires allowEdit, and is validated again', async () => {
    const edit = { approved: true, input: { id: 'B2' } };
    await expect((await runUntilPaused()).answer(edit)).rejects.toMatchObject({ code: 'invalid_answer' });
    const { model, answer } = await runUntilPaused({ allowEdit: true });
    await expect(answer({ approved: true, input: { id: 2 } })).rejects.toMatchObject({ code: 'invalid_answer' });
    await expect(answer('yes')).rejects.toMatchObject({ code: 'invalid_answer' });
    await answer(edit);
    expect(formatPrompt(model.calls[1]!)).toEqual(
      expect.arrayContaining(['assistant: refund({"id":"B2"})', 'tool: paid B2']),
    );
  });

  test('without a store the run fails, and the tool does not run', async () => {
    const run = vi.fn();
    const support = agent('a', {
      model: scriptedModel([calls('pay')]),
      tools: [tool('pay', { needsApproval: true, run })],
    });
    await expect(support.run('Go')).rejects.toMatchObject({ code: 'store_required' });
    expect(run).not.toHaveBeenCalled();
  });
});

test.each([
  [() => agent('a', { model: 'gpt-5' as never }), /"model" for "a": expected an AI SDK language model/],
  [() => agent('a', { model: scriptedModel([]), tools: [findOrder, findOrder] }), /two tools named "find_order"/],
  [() => agent('a', { model: scriptedModel([]), budget: { cost: 1 } }), /"prices" for "a"/],
  [() => tool('t', { input: z.object({ at: z.date() }), run: () => 1 }), /cannot be converted to JSON Schema/],
])('an invalid option throws when the agent or tool is created (%#)', (create, message) => {
  expect(create).toThrow(message);
});
