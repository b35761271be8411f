import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const NO_USAGE_REPORTS = {
  DO_NOT_TRACK: '1',
  DD_CRASHTRACKING_ENABLED: 'false',
  DD_INSTRUMENTATION_TELEMETRY_ENABLED: 'false',
  DD_REMOTE_CONFIGURATION_ENABLED: 'false',
  HF_HUB_DISABLE_TELEMETRY: '1',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  MLFLOW_DISABLE_TELEMETRY: 'true',
  npm_config_update_notifier: 'false',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  WANDB_ERROR_REPORTING: 'false',
};

/** Removed from the environment, because they could send a check's traffic to a real account. */
const ACCOUNT_SETTINGS = /^(?:DD|LANGFUSE|LLAMA|MLFLOW|OPENAI|OTEL|SENTRY|SPANLOOM|VERCEL|WANDB|WEAVE|WF)(?:_|$)/;

const STARTUP_TIMEOUT_MS = 300_000;

export interface LaunchOptions {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
}

export interface CommandOutput {
  readonly stdout: string;
  readonly stderr: string;
}

function toSpawnOptions({ cwd, env }: LaunchOptions): { cwd: string | undefined; env: NodeJS.ProcessEnv } {
  const inherited = Object.entries(process.env).filter(([name]) => !ACCOUNT_SETTINGS.test(name));
  return { cwd, env: { ...Object.fromEntries(inherited), ...NO_USAGE_REPORTS, ...env } };
}

/** Runs a program to completion, and rejects with its stderr if it fails. */
export function runCommand(
  command: string,
  args: string[],
  options: LaunchOptions & { input?: string } = {},
): Promise<CommandOutput> {
  const running = promisify(execFile)(command, args, { ...toSpawnOptions(options), maxBuffer: 2 ** 28 });
  running.child.stdin!.end(options.input);
  return running;
}

export interface Server {
  getLog(): string;
  stop(): Promise<void>;
}

/** Starts a server, and waits until `readyUrl` answers with a success. */
export async function startServer(
  command: string,
  args: string[],
  readyUrl: string,
  options: LaunchOptions = {},
): Promise<Server> {
  const child = spawn(command, args, { ...toSpawnOptions(options), stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => (log += chunk.toString()));

  async function stop(): Promise<void> {
    child.kill();
    await exited;
  }

  const deadline = Date.now() + STARTUP_TIMEOUT_MS;
  while (!(await fetch(readyUrl).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} did not start:\n${log}`);
    }
    await sleep(200);
  }
  return { getLog: () => log, stop };
}

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
