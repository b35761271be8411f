// The generators run these steps on a released version, and the tests run the same steps on the current one.
import * as agents from './agents.mjs';
import { OPEN_REQUEST, takeEffects } from './effects.mjs';
import * as workflows from './workflows.mjs';

const STATUSES = ['paused', 'failed', 'orphaned'];

const defineScenario = (flow, overrides) => ({ flow, input: 1, statuses: STATUSES, ...overrides });

const defineConversation = (flow, overrides) =>
  defineScenario(flow, {
    input: 'Refund me',
    earlierInputs: ['Hello'],
    laterInput: 'Thanks',
    runTurn: (input, options) => flow.run(input, options),
    ...overrides,
  });

/**
 * Each scenario has a sample for each of its `statuses`. One with `runTurn` is a session: `earlierInputs` are the turns
 * before the interrupted run, and `laterInput` is the turn after it.
 */
export const SCENARIOS = {
  once: defineScenario(workflows.once, { statuses: [...STATUSES, 'aborted'] }),
  requests: defineScenario(workflows.requests),
  deadline: defineScenario(workflows.deadline, { statuses: ['paused'], continuation: 'sweep' }),
  children: defineScenario(workflows.children),
  'wide-step': defineScenario(workflows.wideStep),
  'for-each': defineScenario(workflows.items),
  nested: defineScenario(workflows.nested),
  codecs: defineScenario(workflows.customCodecs),
  'workflow-session': defineScenario(workflows.accumulator, {
    earlierInputs: [100, 20],
    laterInput: 4000,
    async runTurn(input, { runId, signal, ...options }) {
      await using session = workflows.accumulator.session(options);
      return await session.invoke(input, { runId, signal });
    },
  }),
  'agent-session': defineConversation(agents.billing, { earlierInputs: ['Hello', 'Refund A1'] }),
  'agent-abandoned-turn': defineConversation(agents.billing, {
    statuses: ['failed', 'orphaned'],
    continuation: 'none',
  }),
  // A sub-agent's failure is a tool result for its caller, and does not fail the run.
  'sub-agent': defineConversation(agents.delegating, { statuses: ['paused', 'aborted', 'orphaned'] }),
  handoff: defineConversation(agents.handingOff),
  parallel: defineConversation(agents.branching),
  'strategy-node': defineConversation(agents.reviewing, { earlierInputs: [], laterInput: undefined }),
};

export const getRunId = (name, status) => `${name}-${status}`;

export const getIdentity = (runId) => ({ runId, sessionId: runId, userId: 'user-1', attributes: { tenant: 'acme' } });

/** Converts a value to the JSON in which the samples hold their expectations. */
export function toPlainData(data) {
  function replace(key, value) {
    // A request's time differs from run to run, and the samples predate its `toolCallId`.
    if (key === 'createdAt' || key === 'toolCallId') return undefined;
    if (value instanceof workflows.Money) return `Money(${value.cents})`;
    if (!(value instanceof Error)) return value;
    return { name: value.name, message: value.message, code: value.code, cause: value.cause };
  }
  return JSON.parse(JSON.stringify(data, replace));
}

function createAnswer(payload) {
  if (payload instanceof workflows.Money) return new workflows.Money(payload.cents * 10n);
  return payload.tool ? { approved: true } : `answer to ${payload}`;
}

const createAnswers = (requests) => Object.fromEntries(requests.map(({ id, payload }) => [id, createAnswer(payload)]));

const isOpenInSample = ({ payload }) => Boolean(payload.tool ?? payload.startsWith?.(OPEN_REQUEST));

/** Answers requests until the run ends or, if `status` is "paused", until it reaches the pause of its sample. */
export async function answerUntil(status, result, resume) {
  while (result.status === 'paused' && !(status === 'paused' && result.requests.some(isOpenInSample))) {
    result = await resume(createAnswers(result.requests));
  }
  return result;
}

/** Answers one request at a time until the run ends. Returns the requests of each pause, the result and the effects. */
export async function completeRun(result, resume) {
  const pauses = [];
  while (result.status === 'paused') {
    pauses.push(result.requests);
    result = await resume(createAnswers(result.requests.slice(-1)));
  }
  const { status, outputs, usage } = result;
  const { modelCalls, totalTokens } = usage;
  return toPlainData({ pauses, result: { status, outputs, modelCalls, totalTokens }, effects: takeEffects() });
}
