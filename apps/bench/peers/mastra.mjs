// Snapshots, input validation, step events and logging are all off.
import { Agent } from '@mastra/core/agent';
import { Mastra } from '@mastra/core/mastra';
import { createTool } from '@mastra/core/tools';
import { createStep, createWorkflow } from '@mastra/core/workflows';
import { Observability } from '@mastra/observability';
import { OtelBridge } from '@mastra/otel-bridge';
import { z } from 'zod';

const schemas = { inputSchema: z.any(), outputSchema: z.any() };
const options = { validateInputs: false, emitStepEvents: false, shouldPersistSnapshot: () => false };
const createBenchStep = (id, work) => createStep({ id, ...schemas, execute: async ({ inputData }) => work(inputData) });
const addOne = (value) => value + 1;
const createBenchWorkflow = (id) => createWorkflow({ id, ...schemas, options });

const increment = createTool({
  id: 'increment',
  description: 'Adds one',
  inputSchema: z.object({ value: z.number() }),
  execute: async ({ value }) => value + 1,
});

export function open(isTraced) {
  const observability = isTraced
    ? new Observability({
        configs: { default: { serviceName: 'bench', bridge: new OtelBridge() } },
        sensitiveDataFilter: false,
      })
    : undefined;
  // Only what is registered gets traced.
  const register = (parts) => isTraced && new Mastra({ ...parts, observability, logger: false });

  function createRunner(workflow) {
    register({ workflows: { workflow: workflow.commit() } });
    return async () => (await (await workflow.createRun()).start({ inputData: 0 })).result;
  }

  function createAgent(model, tools) {
    const agent = new Agent({ id: 'assistant', name: 'assistant', instructions: 'Be brief.', model, tools });
    register({ agents: { agent } });
    return agent;
  }

  return {
    chain(length) {
      const workflow = createBenchWorkflow('chain');
      for (let index = 0; index < length; index++) workflow.then(createBenchStep(`step${index}`, addOne));
      return createRunner(workflow);
    },
    loop: (count) =>
      createRunner(
        createBenchWorkflow('loop').dountil(
          createBenchStep('step', addOne),
          async ({ inputData }) => inputData >= count,
        ),
      ),
    fan(width) {
      const workers = Array.from({ length: width }, (_, index) =>
        createBenchStep(`worker${index}`, (value) => value + index),
      );
      const total = createBenchStep('total', (results) => Object.values(results).reduce((a, b) => a + b));
      return createRunner(
        createBenchWorkflow('fan').then(createBenchStep('source', addOne)).parallel(workers).then(total),
      );
    },
    turn(model, calls) {
      const agent = createAgent(model, { increment });
      return async () => (await agent.generate('Count.', { maxSteps: calls + 1 })).text;
    },
    chunk(model) {
      const agent = createAgent(model, {});
      return async () => {
        let text = '';
        for await (const delta of (await agent.stream('Talk.')).textStream) text += delta;
        return text;
      };
    },
    settle: async () => observability?.getDefaultInstance().flush(),
  };
}
