import { SpanloomError } from '@spanloom/sink';
import { formatIssues, type Rule } from '@spanloom/sink/util';
import type { StandardSchemaV1 } from '@standard-schema/spec';

/** A [Standard Schema](https://standardschema.dev), such as one from zod, valibot or arktype. */
export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>;

export const SCHEMA_RULE: Rule = {
  expected: 'a Standard Schema, such as one from zod, valibot or arktype',
  test: (schema) => typeof (schema as Partial<Schema> | null)?.['~standard']?.validate === 'function',
};

/** Returns the schema's output for the input of executor `id`, or throws `invalid_input`. */
export async function validateInput(id: string, schema: Schema, input: unknown): Promise<unknown> {
  const result = await schema['~standard'].validate(input);
  if (!result.issues) return result.value;
  const message = `The input of "${id}" is invalid against its schema: ${formatIssues(result.issues)}`;
  throw new SpanloomError('invalid_input', message, { quotesData: true });
}
