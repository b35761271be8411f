import type { LanguageModel } from '@spanloom/agent';
import { createOfflineChatModel } from '../offline-chat-model.ts';
import { createOfflineModel } from '../offline-model.ts';
import type { Arguments } from './arguments.ts';
import { printStatus } from './terminal.ts';
import { UsageError } from './usage-error.ts';

/** Creates a real model only if a flag names one, so that an API key in the environment alone never incurs a cost. */
export async function createModel({ model, baseUrl, command }: Arguments): Promise<LanguageModel> {
  if (model === undefined && baseUrl === undefined) {
    printStatus(
      'Using an offline stand-in for the model. For a real one, pass --model openai:ID, anthropic:ID or --base-url URL.',
    );
    return command.name === 'chat' ? createOfflineChatModel() : createOfflineModel();
  }
  if (baseUrl !== undefined) validateBaseUrl(baseUrl);
  const [, vendor, id = ''] = /^(?:(openai|anthropic):)?(.*)$/s.exec(model ?? 'default')!;
  if (id === '' || (vendor === undefined && baseUrl === undefined)) {
    throw new UsageError('--model must be openai:ID or anthropic:ID. For any other, add --base-url URL.');
  }
  if (vendor === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic(getProviderSettings('ANTHROPIC', baseUrl))(id);
  }
  if (vendor === 'openai') {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const settings = getProviderSettings('OPENAI', baseUrl);
    // All gateways support Chat Completions, and only some support Responses.
    return settings.baseURL ? createOpenAI(settings).chat(id) : createOpenAI(settings)(id);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  // A separate variable, so that a vendor's API key is never sent to another server.
  return createOpenAICompatible({ name: 'compatible', baseURL: baseUrl!, apiKey: process.env.MODEL_API_KEY })(id);
}

function getProviderSettings(
  vendor: string,
  baseUrlFlag: string | undefined,
): { baseURL: string | undefined; apiKey: string } {
  const baseURL = baseUrlFlag ?? (process.env[`${vendor}_BASE_URL`] || undefined);
  const apiKey = process.env[`${vendor}_API_KEY`];
  if (!apiKey && !baseURL) throw new UsageError(`Set ${vendor}_API_KEY to use this model.`);
  return { baseURL, apiKey: apiKey || 'none' };
}

function validateBaseUrl(text: string): void {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new UsageError(
      '--base-url must be like http://localhost:11434/v1. A key goes in MODEL_API_KEY, not in the URL.',
    );
  }
}
