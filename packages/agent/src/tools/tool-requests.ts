import { errorMessage } from '@spanloom/sink';
import type { Schema } from '@spanloom/workflow';
import { defineRecordKey, type EngineAttempt } from '@spanloom/workflow/engine';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { createSchema } from '../messages/json-schema.ts';
import { ToolError } from './tool-output.ts';

/** The payload of the request that a client tool, or a tool with `needsApproval`, makes. */
export interface ApprovalRequest {
  readonly tool: string;
  readonly input: unknown;
}

/** The answer to an `ApprovalRequest`. */
export interface ApprovalAnswer {
  /** Whether the tool call may run. */
  readonly approved: boolean;
  /** The model receives this if the call is not approved. */
  readonly reason?: string | undefined;
  /** Replaces the call's input, if the tool has `allowEdit`. */
  readonly input?: unknown;
}

/** The answer to the request of a client tool. The model receives `error` as the call's error. */
export type ClientToolAnswer = { readonly output: unknown } | { readonly error: string };

declare module '@spanloom/workflow' {
  interface PendingRequest {
    /** The id of the model's call, for an approval or a client tool. */
    readonly toolCallId?: string;
    /** The answer is a `ClientToolAnswer`, and not an approval. */
    readonly isClientTool?: true;
  }
}

export interface Approval extends ApprovalAnswer {
  /** The validated input for the tool. */
  readonly input: unknown;
  /** The approver's replacement input, before validation. */
  readonly edit?: unknown;
}

// Each is the key of both a request and the record of its payload.
const APPROVAL = defineRecordKey<ApprovalRequest>('approval');
const CLIENT_CALL = defineRecordKey<ApprovalRequest>('client-tool');

/** After a call has requested approval, the answer applies even if a deploy or a new context would not request it. */
export function hasRequestedApproval(attempt: EngineAttempt): boolean {
  return attempt.findRecord(APPROVAL) !== undefined;
}

export function requestApproval(
  attempt: EngineAttempt,
  toolCallId: string,
  request: ApprovalRequest,
  editSchema: Schema | undefined,
): Promise<Approval> {
  const payload = recordPayload(attempt, APPROVAL, request);
  const schema = createSchema((answer) => validateApproval(answer, payload.input, editSchema));
  return attempt.request(APPROVAL, payload, { schema, fields: { toolCallId } }) as Promise<Approval>;
}

/** Resolves with the output that the client gives, or rejects with a `ToolError` that has the client's error. */
export async function requestClientOutput(
  attempt: EngineAttempt,
  toolCallId: string,
  request: ApprovalRequest,
  outputSchema: Schema | undefined,
): Promise<unknown> {
  const payload = recordPayload(attempt, CLIENT_CALL, request);
  const schema = createSchema((answer) => validateClientAnswer(answer, outputSchema));
  const fields = { toolCallId, isClientTool: true } as const;
  const answer = (await attempt.request(CLIENT_CALL, payload, { schema, fields })) as ClientToolAnswer;
  if ('error' in answer) throw new ToolError(errorMessage(answer.error));
  return answer.output;
}

/** A schema with a random default would otherwise produce a new payload, and so a new request, on each attempt. */
function recordPayload({ journal }: EngineAttempt, key: typeof APPROVAL, request: ApprovalRequest): ApprovalRequest {
  if (!journal.get(key)) journal.put(key, request, `the input of "${request.tool}"`);
  return journal.get(key)!;
}

const createIssue = (key: string, message: string): StandardSchemaV1.FailureResult => ({
  issues: [{ path: [key], message }],
});

async function validateField(key: string, schema: Schema, value: unknown): Promise<StandardSchemaV1.Result<unknown>> {
  const result = await schema['~standard'].validate(value);
  if (!result.issues) return result;
  return { issues: result.issues.map((issue) => ({ ...issue, path: [key, ...(issue.path ?? [])] })) };
}

async function validateClientAnswer(
  answer: unknown,
  outputSchema: Schema | undefined,
): Promise<StandardSchemaV1.Result<ClientToolAnswer>> {
  const fields = Object(answer) as { readonly output?: unknown; readonly error?: unknown };
  if (fields.error !== undefined && fields.error !== null) return { value: { error: errorMessage(fields.error) } };
  if (!('output' in fields)) return createIssue('output', 'is required, unless the answer has an error');
  const result = outputSchema ? await validateField('output', outputSchema, fields.output) : { value: fields.output };
  return result.issues ? result : { value: { output: result.value } };
}

async function validateApproval(
  answer: unknown,
  input: unknown,
  editSchema: Schema | undefined,
): Promise<StandardSchemaV1.Result<Approval>> {
  const { approved, reason, input: edit } = (answer ?? {}) as Partial<ApprovalAnswer>;
  if (typeof approved !== 'boolean') return createIssue('approved', 'must be true or false');
  if (reason !== undefined && typeof reason !== 'string') return createIssue('reason', 'must be a string');
  if (edit === undefined || !approved) return { value: { approved, reason, input } };
  if (!editSchema) return createIssue('input', 'cannot be changed, since the tool does not have allowEdit');
  const result = await validateField('input', editSchema, edit);
  return result.issues ? result : { value: { approved, reason, input: result.value, edit } };
}
