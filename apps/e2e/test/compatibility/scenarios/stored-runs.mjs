// Starts and continues the scenarios on a store.
import { takeEffects } from './effects.mjs';
import { answerUntil, completeRun, getIdentity, toPlainData } from './scenarios.mjs';

/** The samples that are also in the SQLite file. */
export const SQLITE_SAMPLES = [
  ['codecs', 'failed'],
  ['agent-session', 'paused'],
  ['for-each', 'orphaned'],
];

export async function runEarlierTurns(scenario, runId, { store, telemetry }) {
  const { flow, runTurn, earlierInputs = [] } = scenario;
  for (const [index, input] of earlierInputs.entries()) {
    const turnId = `${runId}-turn-${index}`;
    const result = await runTurn(input, { ...getIdentity(runId), runId: turnId, store, telemetry });
    await answerUntil('completed', result, (answers) => flow.resume(turnId, answers, { store, telemetry }));
  }
  takeEffects();
}

/** Starts the run, and continues it to the point at which its sample has `status`. */
export async function startRun({ flow, runTurn, input }, runId, status, options) {
  const runOptions = { ...getIdentity(runId), ...options };
  const result = await (runTurn ? runTurn(input, runOptions) : flow.run(input, runOptions));
  await answerUntil(status, result, (answers) => flow.resume(runId, answers, options));
}

export async function inspectRun(store, runId) {
  const { workflow, status, sessionId, userId, attributes, requests, error } = await store.inspect(runId);
  return toPlainData({ workflow, status, sessionId, userId, attributes, requests, error });
}

/** Continues an interrupted run to its end, and runs the next turn if it is in a session. */
export async function continueRun(scenario, runId, { store, telemetry }) {
  const { flow, continuation, laterInput } = scenario;
  const options = { store, telemetry };
  const resume = (answers) => flow.resume(runId, answers, options);
  const observed = {};
  if (continuation !== 'none') {
    const isSwept = continuation === 'sweep' || (await store.inspect(runId)).status === 'orphaned';
    const [result] = isSwept ? await flow.sweep(options) : [await resume()];
    observed.run = await completeRun(result, resume);
  }
  if (laterInput !== undefined) {
    const turnOptions = { ...getIdentity(runId), ...options, runId: `${runId}-next-turn` };
    const result = await scenario.runTurn(laterInput, turnOptions);
    observed.nextTurn = await completeRun(result, (answers) => flow.resume(turnOptions.runId, answers, options));
  }
  return observed;
}
