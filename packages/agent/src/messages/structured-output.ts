import { SpanloomError } from '@spanloom/sink';
import { formatIssues } from '@spanloom/sink/util';
import { toJsonSchema, type JsonSchema, type ModelSchema } from './json-schema.ts';
import { startsWithText } from './parts.ts';
import type { Message } from './types.ts';

export const MAX_REPAIRS = 2;

const REPAIR_PREFIX = 'That reply cannot be used: ';
const CODE_FENCE = /```(?:json)?([\s\S]*)```/;

export interface ResponseFormat {
  readonly type: 'json';
  readonly schema: JsonSchema;
}

export type ParsedOutput = { readonly value: unknown; readonly problem?: undefined } | { readonly problem: string };

const formatCache = new WeakMap<ModelSchema, ResponseFormat>();

export function getResponseFormat(owner: string, schema: ModelSchema): ResponseFormat {
  let format = formatCache.get(schema);
  if (!format) formatCache.set(schema, (format = { type: 'json', schema: toJsonSchema(owner, 'output', schema) }));
  return format;
}

/** Parses a reply's text as JSON, which may be in a code fence, and validates it. */
export async function parseOutput(schema: ModelSchema, text: string): Promise<ParsedOutput> {
  const json = findJson(text);
  return json ? await validateOutput(schema, json.value) : { problem: 'it is not valid JSON' };
}

export async function validateOutput(schema: ModelSchema, value: unknown): Promise<ParsedOutput> {
  const result = await schema['~standard'].validate(value);
  return result.issues ? { problem: formatIssues(result.issues) } : { value: result.value };
}

export function findJson(text: string): { readonly value: unknown } | undefined {
  return parseJson(text) ?? parseJson(CODE_FENCE.exec(text)?.[1] ?? '');
}

export function parseJson(text: string): { readonly value: unknown } | undefined {
  try {
    return { value: JSON.parse(text) as unknown };
  } catch {
    return undefined;
  }
}

/** The prompt repeats the schema, because some providers cannot pass one to their model. */
export function createRepairPrompt(problem: string, { schema }: ResponseFormat): string {
  return `${REPAIR_PREFIX}${problem}. Reply again with only JSON that fits this schema: ${JSON.stringify(schema)}`;
}

export function isRepairPrompt(message: Message): boolean {
  return startsWithText(message, REPAIR_PREFIX);
}

export function createInvalidOutputError(agentId: string, problem: string): SpanloomError {
  const message = `The output of "${agentId}" is invalid against its schema: ${problem}. Simplify the schema, or use a stronger model.`;
  return new SpanloomError('invalid_output', message, { quotesData: true });
}
