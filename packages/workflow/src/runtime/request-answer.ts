import { SpanloomError } from '@spanloom/sink';
import { formatIssues } from '@spanloom/sink/util';
import type { Schema } from '../common/schema.ts';
import type { Attempt } from './execution.ts';
import { isOverdue, REQUESTS, toPendingRequest, type StoredRequest } from './request-records.ts';

/** The options of `ctx.request`. */
export interface RequestOptions<S extends Schema = Schema> {
  /** An answer that is invalid against it is rejected, and the run stays paused. */
  readonly schema?: S | undefined;
  /** After this time, `sweep` resumes the run and the call throws `deadline_passed`. The first value passed is kept. */
  readonly deadline?: Date | undefined;
}

export interface EngineRequestOptions extends RequestOptions {
  /** Further fields of the request, beside its `id`. */
  readonly fields?: object | undefined;
}

/** Returns the answer to a request, or pauses the attempt until there is one. */
export function requestAnswer(
  attempt: Attempt,
  key: string,
  payload: unknown,
  options: EngineRequestOptions = {},
): Promise<unknown> {
  return attempt.operations.track(
    performRequest(attempt, key, payload, options).finally(() => attempt.endOperation(false)),
  );
}

async function performRequest(
  attempt: Attempt,
  key: string,
  payload: unknown,
  { schema, deadline, fields }: EngineRequestOptions,
): Promise<unknown> {
  const { run, journal, execution, operations, interceptor } = attempt;
  const { requests } = run;
  const { turnCount } = operations;
  attempt.startOperation(false);
  if (!journal.buffer) {
    const message = `"${execution.id}" called ctx.request, which pauses the run. Pass a store, such as { store: memoryStore() }.`;
    const error = new SpanloomError('store_required', message);
    interceptor?.onMissingStore?.(attempt, error);
    throw error;
  }
  // A decoded copy, so that the comparison gives the same result before and after a restart.
  const text = journal.buffer.encode(payload, `the payload of request("${key}") in "${execution.id}"`);
  const savedPayload = journal.buffer.codec.decode(text);
  const existing = claimRequest(attempt, key, savedPayload);

  if (existing?.answer) {
    const validated = await operations.waitForTurn(existing.order, () => {
      const value = run.copyValue(existing.answer!.value);
      return schema ? schema['~standard'].validate(value) : { value, issues: undefined };
    });
    if (!validated.issues) return validated.value;
    const message = `The answer to ${existing.id} is invalid against its schema, so the request is still open: ${formatIssues(validated.issues)}`;
    requests.answerError ??= new SpanloomError('invalid_answer', message, { quotesData: true });
    requests.update(existing.id, { answer: undefined, order: undefined });
    return await operations.waitForPause(() => [existing.id]);
  }

  // A new request is created only when the pause is delivered, so that an attempt that fails first asks nobody.
  const draft = {
    key,
    payload: savedPayload,
    fields,
    deadline: interceptor?.isReplaying ? undefined : deadline?.getTime(),
  };
  const onCreate = interceptor?.observeRequest?.(attempt);
  function createRequest(): StoredRequest {
    const request = requests.create(journal, draft);
    onCreate?.(request);
    return request;
  }
  if (isOverdue(existing ?? draft)) {
    const { id, expired } = existing ?? createRequest();
    if (!expired) {
      requests.settle(id, { expired: true });
      interceptor?.onExpiry?.(id);
    }
    await operations.waitForTurn(requests.get(id)!.order, () => {});
    const message = `The deadline of a request by "${execution.id}" passed without an answer. Catch this error to continue without one.`;
    throw new SpanloomError('deadline_passed', message);
  }
  return await operations.waitForPause(() => {
    if (existing) return [existing.id];
    const request = createRequest();
    run.emit?.(execution, { type: 'request', key, ...toPendingRequest(request) });
    return [request.id];
  }, turnCount);
}

/** Returns the oldest request with this key and payload that no earlier call of this attempt has matched. */
function claimRequest(attempt: Attempt, key: string, payload: unknown): StoredRequest | undefined {
  const { journal } = attempt;
  attempt.unclaimedRequests ??= Map.groupBy(
    [...journal.getAll(REQUESTS).values()].filter(({ isWithdrawn }) => !isWithdrawn).sort((a, b) => a.index - b.index),
    (request) => request.key,
  );
  const candidates = attempt.unclaimedRequests.get(key) ?? [];
  const index = candidates.findIndex((request) => journal.buffer!.codec.isEqual(request.payload, payload));
  return index < 0 ? undefined : candidates.splice(index, 1)[0];
}
