import { join } from 'node:path';
import { APP_DIRECTORY, installFromCondaForge, installFromPypi, ensureInstalled } from './install.ts';
import { findFreePort, runCommand, startServer, type Server } from './processes.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/** In seconds. An inherited value above 24 days, as some mirrors use, makes huggingface_hub throw OverflowError. */
const DOWNLOAD_ENVIRONMENT = { HF_HUB_ETAG_TIMEOUT: '600' };

export interface LlamaServer extends Server {
  /** The base URL of its OpenAI-compatible API. */
  readonly url: string;
  /** Returns the server's own totals of uncached prompt tokens and of generated tokens. */
  getTokenCounts(): Promise<{ uncached: number; output: number }>;
}

async function ensureModelFile(): Promise<string> {
  const directory = await ensureInstalled('model', MODEL, async (target) => {
    const binDirectory = await installFromPypi('gguf', 'gguf', 'huggingface-hub', 'ml-dtypes', 'safetensors');
    await runCommand(
      join(binDirectory, 'python'),
      [join(APP_DIRECTORY, 'python/model_to_gguf.py'), MODEL, join(target, 'model.gguf')],
      { env: DOWNLOAD_ENVIRONMENT },
    );
  });
  return join(directory, 'model.gguf');
}

export async function startLlamaServer(): Promise<LlamaServer> {
  const program = join(await installFromCondaForge('llama', 'llama.cpp=9222=cpu*'), 'llama-server');
  const port = await findFreePort();
  const origin = `http://127.0.0.1:${port}`;
  // Without a repeat penalty this model repeats itself until its reply is truncated, which fails the run.
  const flags = `--host 127.0.0.1 --port ${port} --offline --metrics --alias smollm2 --ctx-size 4096 --parallel 1 --threads 1 --temp 0 --predict 160 --repeat-penalty 1.15 --repeat-last-n 32`;
  const files = [
    '--model',
    await ensureModelFile(),
    '--chat-template-file',
    join(import.meta.dirname, 'chat-with-tools.jinja'),
  ];
  const server = await startServer(program, [...files, ...flags.split(' ')], `${origin}/health`);

  async function getTokenCounts(): ReturnType<LlamaServer['getTokenCounts']> {
    const metrics = await (await fetch(`${origin}/metrics`)).text();
    const readCounter = (name: string): number => Number(new RegExp(`^llamacpp:${name} (.+)`, 'm').exec(metrics)?.[1]);
    return { uncached: readCounter('prompt_tokens_total'), output: readCounter('tokens_predicted_total') };
  }

  return { ...server, url: `${origin}/v1`, getTokenCounts };
}
