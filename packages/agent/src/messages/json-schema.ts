import { errorMessage, SpanloomError } from '@spanloom/sink';
import { createOptionError } from '@spanloom/sink/util';
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';

export type JsonSchema = Record<string, unknown>;

/** A schema that validates values and converts to JSON Schema, as those of zod 4.2 and arktype do. */
export type ModelSchema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output> &
  StandardJSONSchemaV1<Input, Output>;

const VENDOR = 'spanloom';
const SUBSCHEMA_KEYS = ['items', 'anyOf', 'oneOf', 'additionalProperties'];
const SCHEMA_MAP_KEYS = ['properties', 'definitions', '$defs'];

/** Wraps a JSON Schema, which the model receives unchanged. Without `validate`, every value is valid. */
export function jsonSchema<T = unknown>(
  schema: JsonSchema,
  validate: StandardSchemaV1.Props<T>['validate'] = (value) => ({ value: value as T }),
): ModelSchema<T> {
  const getSchema = (): JsonSchema => schema;
  return { '~standard': { version: 1, vendor: VENDOR, validate, jsonSchema: { input: getSchema, output: getSchema } } };
}

/** Wraps a validation function as a Standard Schema. */
export function createSchema<T>(
  validate: StandardSchemaV1.Props<unknown, T>['validate'],
): StandardSchemaV1<unknown, T> {
  return { '~standard': { version: 1, vendor: VENDOR, validate } };
}

/** Throws `invalid_option` for `option` of `owner` if `schema` cannot be converted. */
export function toJsonSchema(owner: string, option: string, schema: ModelSchema): JsonSchema {
  const standard = schema?.['~standard'];
  if (typeof standard?.validate !== 'function' || typeof standard.jsonSchema?.input !== 'function') {
    throw createOptionError(
      owner,
      option,
      'a schema that implements Standard JSON Schema, such as one from zod 4.2 or later',
    );
  }
  try {
    const json = standard.jsonSchema.input({ target: 'draft-07' });
    return standard.vendor === VENDOR ? json : (forbidAdditionalProperties(json) as JsonSchema);
  } catch (cause) {
    const message = `"${option}" of "${owner}" cannot be converted to JSON Schema: ${errorMessage(cause)}`;
    throw new SpanloomError('invalid_option', message, { cause, quotesData: true });
  }
}

/** OpenAI's strict mode rejects an object schema that does not set `additionalProperties`. */
function forbidAdditionalProperties(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(forbidAdditionalProperties);
  if (typeof schema !== 'object' || schema === null) return schema;
  const copy: JsonSchema = { ...schema };
  for (const key of SUBSCHEMA_KEYS) if (key in copy) copy[key] = forbidAdditionalProperties(copy[key]);
  for (const key of SCHEMA_MAP_KEYS) {
    if (!copy[key]) continue;
    copy[key] = Object.fromEntries(
      Object.entries(copy[key]).map(([name, each]) => [name, forbidAdditionalProperties(each)]),
    );
  }
  if (copy.type === 'object' && copy.properties) copy.additionalProperties ??= false;
  return copy;
}
