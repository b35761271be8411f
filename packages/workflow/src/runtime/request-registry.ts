import { SpanloomError } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import type { Answers } from '../common/options.ts';
import type { PendingRequest } from '../common/result.ts';
import { appendPath } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineLocalKey } from '../journal/record-key.ts';
import { takeOrder } from './operation-records.ts';
import { isOpen, listRequests, REQUESTS, toPendingRequest, type StoredRequest } from './request-records.ts';

/** The number of requests that an execution has made. */
const REQUEST_COUNTS = defineLocalKey<{ total: number; readonly byKey: Map<string, number> }>('requestCounts');

/** Stands for a set of request ids in a record, whose size is then independent of their number. */
export function hashRequestIds(ids: readonly string[]): string {
  return hashText(ids.toSorted().join(), 16);
}

/** Indexes a run's requests by id. */
export class RequestRegistry {
  /** Set if a handler's schema rejects an answer. `resume` rejects with it after the run has paused again. */
  answerError: unknown;
  readonly #runId: string;
  readonly #nodes = new Map<string, JournalNode>();

  constructor(runId: string) {
    this.#runId = runId;
  }

  /** Indexes the requests of a restored journal. */
  load(root: JournalNode): void {
    for (const node of root.listSubtree()) {
      for (const request of node.getAll(REQUESTS).values()) this.#add(node, request);
    }
  }

  get(id: string): StoredRequest | undefined {
    return this.#nodes.get(id)?.get(REQUESTS(id));
  }

  create(node: JournalNode, draft: Pick<StoredRequest, 'key' | 'payload' | 'fields' | 'deadline'>): StoredRequest {
    const counts = node.getLocal(REQUEST_COUNTS);
    const index = counts?.byKey.get(draft.key) ?? 0;
    const id = `req_${hashText(JSON.stringify([this.#runId, node.path, draft.key, index]), 20)}`;
    const request = { ...draft, id, index, position: counts?.total ?? 0, createdAt: Date.now() };
    node.put(REQUESTS(id), request);
    this.#add(node, request);
    return request;
  }

  update(id: string, changes: Partial<StoredRequest>): void {
    const label = (path: string): string => appendPath(`the answer to ${id}`, path.replace(/^\.answer\.value/, ''));
    this.#nodes.get(id)!.put(REQUESTS(id), { ...this.get(id)!, ...changes }, label);
  }

  /** Records that a request was answered or has expired, after all the operations of its execution so far. */
  settle(id: string, changes: Pick<StoredRequest, 'answer' | 'expired'>): void {
    this.update(id, { ...changes, order: takeOrder(this.#nodes.get(id)!) });
  }

  /** Withdraws the open requests at or below `node` that its last attempt did not repeat, so that nobody answers them. */
  withdrawExcept(node: JournalNode, keptIds: ReadonlySet<string>): void {
    for (const request of listRequests(node)) {
      if (isOpen(request) && !keptIds.has(request.id))
        this.update(request.id, { isWithdrawn: true, payload: undefined });
    }
  }

  readonly isOpen = (id: string): boolean => {
    const request = this.get(id);
    return request !== undefined && isOpen(request);
  };

  /** Records all the answers, or throws `invalid_answer` and records none. */
  recordAnswers(answers: Answers): void {
    if (Object.prototype.toString.call(answers) !== '[object Object]') {
      const message = `The answers to run ${this.#runId} must be an object whose keys are request ids, such as { [request.id]: answer }.`;
      throw new SpanloomError('invalid_answer', message);
    }
    for (const id of Object.keys(answers)) {
      if (this.isOpen(id)) continue;
      const { answer, isWithdrawn = false } = this.get(id) ?? { isWithdrawn: true };
      const problem = isWithdrawn ? 'has no request' : answer ? 'already has an answer to' : 'is past the deadline of';
      const message = `Run ${this.#runId} ${problem} ${JSON.stringify(id)}. Get the open requests from store.inspect(runId).`;
      throw new SpanloomError('invalid_answer', message, { quotesData: true });
    }
    for (const [id, value] of Object.entries(answers)) this.settle(id, { answer: { value } });
  }

  getPending(ids: readonly string[]): PendingRequest[] {
    return ids.map((id) => toPendingRequest(this.get(id)!));
  }

  listOpenIds(): string[] {
    return [...this.#nodes].filter(([id, node]) => this.isOpen(id) && node.isAttached).map(([id]) => id);
  }

  #add(node: JournalNode, { id, key, index }: StoredRequest): void {
    const counts = node.getLocal(REQUEST_COUNTS) ?? { total: 0, byKey: new Map<string, number>() };
    node.setLocal(REQUEST_COUNTS, counts);
    counts.total++;
    counts.byKey.set(key, Math.max(counts.byKey.get(key) ?? 0, index + 1));
    this.#nodes.set(id, node);
  }
}

/** Returns the ids of the requests for which a paused execution waits, or `undefined` if one is no longer open. */
export function findOpenWait(node: JournalNode, idsHash: string | undefined): string[] | undefined {
  if (idsHash === undefined) return undefined;
  const ids = listRequests(node)
    .filter(isOpen)
    .map(({ id }) => id);
  return hashRequestIds(ids) === idsHash ? ids : undefined;
}
