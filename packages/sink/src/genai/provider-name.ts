/** The AI SDK's provider ids whose standard name is not their first segment. The first matching prefix applies. */
const STANDARD_NAMES: readonly (readonly [prefix: string, name: string])[] = [
  ['google.vertex', 'gcp.vertex_ai'],
  ['googleVertex', 'gcp.vertex_ai'],
  ['vertex', 'gcp.vertex_ai'],
  ['google', 'gcp.gemini'],
  ['amazon-bedrock', 'aws.bedrock'],
  ['bedrock', 'aws.bedrock'],
  ['azure', 'azure.ai.openai'],
  ['mistral', 'mistral_ai'],
  ['xai', 'x_ai'],
];

/** Returns `gen_ai.provider.name` for an AI SDK provider id, such as `openai` for `openai.chat`. */
export function getProviderName(provider: string): string {
  const standard = STANDARD_NAMES.find(([prefix]) => provider.startsWith(prefix));
  if (standard) return standard[1];
  const dotIndex = provider.indexOf('.');
  return dotIndex === -1 ? provider : provider.slice(0, dotIndex);
}
