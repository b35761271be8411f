import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ENVIRONMENT } from './environment.ts';

const SOURCE_DIRECTORY = join(import.meta.dirname, '../../peers');

/** Each peer has a module of its name in `peers/`. `imports` are the modules that an application using it imports. */
export const PEERS = {
  llamaindex: { title: 'LlamaIndex', imports: ['@llamaindex/workflow-core'] },
  mastra: { title: 'Mastra', imports: ['@mastra/core/workflows', '@mastra/core/agent'] },
  langgraph: { title: 'LangGraph.js', imports: ['@langchain/langgraph'] },
  'ai-sdk': { title: 'AI SDK', imports: ['ai'] },
  'openai-agents': { title: 'OpenAI Agents', imports: ['@openai/agents'] },
} as const;

export type Peer = keyof typeof PEERS;

export function getPeerVersion(peer: Peer): string {
  const { dependencies } = JSON.parse(readFileSync(join(SOURCE_DIRECTORY, 'package.json'), 'utf8')) as {
    dependencies: Record<string, string>;
  };
  return dependencies[PEERS[peer].imports[0].split('/').slice(0, 2).join('/')]!;
}

let directory: string | undefined;

/** Installs the locked versions outside the workspace unless they are already installed, and returns the directory. */
export function ensurePeersInstalled(): string {
  if (directory) return directory;
  const lock = readFileSync(join(SOURCE_DIRECTORY, 'package-lock.json'));
  const hash = createHash('sha256').update(lock).update(process.versions.modules).digest('hex').slice(0, 12);
  const cwd = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'spanloom-bench', hash);
  cpSync(SOURCE_DIRECTORY, cwd, { recursive: true });
  const marker = join(cwd, 'installed');
  if (!existsSync(marker)) {
    console.error(`Installing the peers in ${cwd}`);
    const runNpm = (...args: string[]): unknown =>
      execFileSync('npm', args, { cwd, env: ENVIRONMENT, stdio: ['ignore', 2, 2] });
    runNpm('ci', '--ignore-scripts', '--no-audit', '--no-fund');
    writeFileSync(marker, '');
  }
  return (directory = cwd);
}
