import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { agent } from '@spanloom/agent';
import { mcpTools } from '@spanloom/mcp';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { onTestFinished } from 'vitest';

export const TRANSPORTS = ['stdio', 'http', 'sse'];

export const getFixturePath = (name) => join(import.meta.dirname, 'fixtures', name);

/** Returns the options for `mcpTools`, and `stop`, which kills an HTTP server and waits for its exit. */
async function startServer(transport, args) {
  if (transport === 'stdio') return { options: { command: process.execPath, args, stderr: 'ignore' }, stop() {} };
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const stop = () => (child.kill('SIGKILL'), exited);
  for await (const line of createInterface(child.stdout)) {
    if (!/^\d+$/.test(line)) continue;
    const url = `http://127.0.0.1:${line}/${transport === 'sse' ? 'sse' : 'mcp'}`;
    setImmediate(() => child.stdout.resume());
    return { options: { url, transport }, port: Number(line), stop };
  }
  throw new Error('The server did not start');
}

export function startSpanloomServer(transport, collectorUrl) {
  return startServer(transport, [
    getFixturePath('spanloom-server.mjs'),
    transport,
    ...(collectorUrl ? [collectorUrl] : []),
  ]);
}

export async function startEverything(transport) {
  const main = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
  const preload = ['--import', pathToFileURL(getFixturePath('loopback.mjs')).href];
  const server = await startServer(transport, [...preload, main, transport === 'http' ? 'streamableHttp' : transport]);
  // Excludes the tools that fetch a URL or print the environment.
  const allow = ['echo', 'get-sum', 'get-structured-content', 'get-tiny-image', 'trigger-long-running-operation'];
  return { ...server, options: { ...server.options, allow } };
}

export async function connect(options) {
  const connection = await mcpTools(options);
  onTestFinished(connection.close);
  return connection;
}

/**
 * Creates an agent whose model makes `toolCalls` in one turn. `getOutputs()` returns the tool results that it received.
 */
export function createCallingAgent(tools, ...toolCalls) {
  const model = scriptedModel([toolCalls.map(([name, input]) => calls(name, input)), says('done')]);
  const getOutputs = () => model.calls[1].prompt.at(-1).content.map(({ output }) => output);
  return { ...agent('caller', { model, tools }), model, getOutputs };
}

export async function callToolsViaAgent(tools, toolCalls, options) {
  const { run, getOutputs } = createCallingAgent(tools, ...toolCalls);
  await run('go', options);
  return getOutputs();
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
