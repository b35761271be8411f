import { unescape } from 'node:querystring';
import { HttpError } from '../http-error.ts';
import { createRunFilter, DEFAULT_LIMIT, type RunQuery } from '../store/run-filter.ts';
import type { Store } from '../store/store.ts';

/** Returns the response body for a GET request under /api. */
export function runQuery({ reader, retention }: Store, { pathname, searchParams }: URL): unknown {
  const [resource, id, spanId] = pathname
    .split('/')
    .slice(2)
    .map((part) => unescape(part));
  if (resource === 'runs' && id === undefined)
    return { ...reader.listRuns(createRunFilter(pathname, readQuery(searchParams))), retention };
  if (resource === 'runs' && id) return reader.getRun(id) ?? throwNotFound('run');
  if (resource === 'spans' && id && spanId) return reader.getSpan(id, spanId) ?? throwNotFound('span');
  if (resource === 'conversations' && id && spanId) return reader.getConversation(id, spanId) ?? throwNotFound('span');
  throw new HttpError(404, 'Unknown API path.');
}

function throwNotFound(resource: string): never {
  throw new HttpError(404, `Studio has no such ${resource}. It has not arrived yet, or retention removed it.`);
}

function readQuery(parameters: URLSearchParams): RunQuery {
  const getParameter = (name: string): string | undefined => parameters.get(name) || undefined;
  return {
    workflow: getParameter('workflow'),
    session: getParameter('session'),
    outcome: getParameter('outcome'),
    search: getParameter('q'),
    score: getParameter('score'),
    until: Number(getParameter('until') ?? Infinity),
    limit: Number(getParameter('limit') ?? DEFAULT_LIMIT),
  };
}
