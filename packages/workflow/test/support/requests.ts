interface WithRequests {
  requests?: readonly { id: string; payload: any }[] | undefined;
}

/** Answers every request of a result with `answer`, or with `answer(payload)` if it is a function. */
export function createAnswers({ requests }: WithRequests, answer: unknown) {
  const getAnswer = (payload: unknown) => (typeof answer === 'function' ? answer(payload) : answer);
  return Object.fromEntries(requests!.map(({ id, payload }) => [id, getAnswer(payload)]));
}

export const getPayloads = ({ requests }: WithRequests) => requests?.map(({ payload }) => payload);
