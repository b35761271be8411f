import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { JsonSchema } from '../messages/json-schema.ts';
import { loadProviderUtils } from '../messages/provider-utils.ts';
import type { ResponseFormat } from '../messages/structured-output.ts';
import { getProviderTraits, type TargetModel } from './provider-traits.ts';

const NON_STRICT_KEYWORDS = ['oneOf', 'allOf', 'not', 'if', 'patternProperties', 'propertyNames', 'additionalItems'];

/** Rewrites a request for JSON, so that a provider with OpenAI's rules accepts it and its model sees the schema. */
export async function adaptResponseFormat(
  options: LanguageModelV4CallOptions,
  { schema }: ResponseFormat,
  model: TargetModel,
): Promise<LanguageModelV4CallOptions> {
  const { supportsStructuredOutputs } = model as { supportsStructuredOutputs?: unknown };
  const adapted = { ...options };
  // Both of the API's JSON modes produce only objects.
  if (schema.type !== 'object') adapted.responseFormat = undefined;
  else if (supportsStructuredOutputs === false) adapted.responseFormat = { type: 'json' };
  else if (!isStrictSchema(schema)) adapted.providerOptions = disableStrictMode(options.providerOptions);

  const mayDropSchema = getProviderTraits(model.provider).mayDropSchema && supportsStructuredOutputs !== true;
  if (mayDropSchema || adapted.responseFormat !== options.responseFormat) {
    const { injectJsonInstructionIntoMessages } = await loadProviderUtils();
    const schemaSuffix = 'Your final answer must be only JSON that is valid against this schema.';
    adapted.prompt = injectJsonInstructionIntoMessages({ messages: options.prompt, schema, schemaSuffix });
  }
  return adapted;
}

/** Strict mode takes only typed schemas, whose objects require all their properties and allow no others. */
function isStrictSchema(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null || Array.isArray(schema)) return false;
  const { type, properties = {}, required = [], items, anyOf = [], definitions, $defs, ...rest } = schema as JsonSchema;
  if (NON_STRICT_KEYWORDS.some((keyword) => keyword in rest)) return false;
  if (type === undefined && !('anyOf' in schema) && !('$ref' in rest)) return false;
  const isClosed =
    rest.additionalProperties === false &&
    Object.keys(properties as object).every((name) => (required as string[]).includes(name));
  if ([type].flat().includes('object') && !isClosed) return false;
  const subschemas = [properties, anyOf, definitions, $defs].flatMap((group) => Object.values(group ?? {}));
  return subschemas.every(isStrictSchema) && (type !== 'array' || isStrictSchema(items));
}

/** The application's own setting still applies. Azure's provider reads its own key in place of `openai`, if it is set. */
function disableStrictMode(
  providerOptions: LanguageModelV4CallOptions['providerOptions'] = {},
): LanguageModelV4CallOptions['providerOptions'] {
  const keys = ['openai', 'openaiCompatible', ...('azure' in providerOptions ? ['azure'] : [])];
  const changed = keys.map((key) => [key, { strictJsonSchema: false, ...providerOptions[key] }] as const);
  return { ...providerOptions, ...Object.fromEntries(changed) };
}
