// Executes runs with every kind of outcome on the given copy of the packages, and prints the outcomes as JSON.
export async function runScenario({ workflows, agents, testing, node }, [url, exitMode]) {
  const { executor, from, join, memoryStore, workflow } = workflows;
  const { calls, says, scriptedModel } = testing;
  const telemetry = node.createTelemetry({ to: [node.otlp({ url })] });
  const options = { telemetry, store: memoryStore() };
  const createHandlerWorkflow = (id, handler, settings) => {
    const step = executor(id, handler, settings);
    return workflow(id, { start: step, edges: [], output: step });
  };
  const describeFailure = (run) =>
    run.then(
      () => 'no failure',
      (error) => [error.name, error.code, error.cause?.code ?? error.cause?.name].join(),
    );

  const lookUp = () =>
    new Promise((resolve) => setTimeout(() => resolve(telemetry.tracer.startSpan('query').end()), 1));
  const tools = [agents.tool('refund', { needsApproval: true, run: lookUp })];
  const support = agents.agent('support', { model: scriptedModel([calls('refund'), says('It is paid.')]), tools });
  const read = executor('read', (text) => text);
  const count = executor('count', (text) => text.length);
  const reply = executor('reply', (parts) => `${parts.support} ${parts.count}`);
  const edges = [from(read).to(support, count), join({ support, count }).to(reply)];
  const flow = workflow('desk', { start: read, edges, output: reply });

  const { runId, requests } = await flow.run('Refund A7', options);
  const stream = flow.resumeStream(runId, { [requests[0].id]: { approved: true } }, options);
  const deltas = [];
  for await (const event of stream) if (event.type === 'text-delta') deltas.push(event.text);

  const moderation = () => ({ flagged: true });
  const guarded = agents.agent('guarded', { model: scriptedModel([says('No.')]), moderation });
  const waitForAbort = (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve));
  const controller = new AbortController();
  const outcomes = {
    output: (await stream.result).output,
    deltas,
    thrown: await describeFailure(createHandlerWorkflow('parse', JSON.parse).run('{', { telemetry })),
    noStore: await describeFailure(
      createHandlerWorkflow('ask', (_, ctx) => ctx.request('ok', {})).run(1, { telemetry }),
    ),
    timeout: await describeFailure(createHandlerWorkflow('slow', waitForAbort, { timeout: 5 }).run(1, { telemetry })),
    aborted: await describeFailure(
      createHandlerWorkflow('stop', () => controller.abort()).run(1, { telemetry, signal: controller.signal }),
    ),
    finished: await describeFailure(flow.resume(runId, {}, options)),
    moderated: await describeFailure(guarded.run('Hello', { telemetry })),
  };
  console.log(JSON.stringify(outcomes));

  if (exitMode === 'shutdown') await telemetry.shutdown();
  if (exitMode === 'process.exit') process.exit(0);
  if (exitMode === 'SIGTERM') {
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGTERM');
  }
}
