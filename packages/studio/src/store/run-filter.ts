import { checkOption, createOptionError, is } from '@spanloom/sink/util';
import { parseQuery, type SearchTerm } from '../search/tokens.ts';
import { RUN_OUTCOMES } from '../trace/types.ts';

/** The filters of the list of runs, as the page, the command line and MCP take them. */
export interface RunQuery {
  workflow?: string | undefined;
  session?: string | undefined;
  outcome?: string | undefined;
  search?: string | undefined;
  /** A score's name, optionally followed by a comparison, as in `helpful=true` or `accuracy<0.5`. */
  score?: string | undefined;
  /** Omits the runs that started after this time. */
  until?: number | undefined;
  limit: number;
}

export interface ScoreFilter {
  name: string;
  operator?: string;
  /** A label, or the text of a number. */
  value?: string;
}

export interface RunFilter extends Omit<RunQuery, 'search' | 'score'> {
  terms: SearchTerm[];
  score: ScoreFilter | undefined;
}

export const DEFAULT_LIMIT = 200;
export const MAX_LIMIT = 100_000;

/** Validates a query. Throws `invalid_option` in the name of `owner`. */
export function createRunFilter(owner: string, { search = '', score, ...query }: RunQuery): RunFilter {
  checkOption(owner, 'limit', query.limit, is.integer(1, MAX_LIMIT));
  checkOption(owner, 'outcome', query.outcome, is.oneOf(...RUN_OUTCOMES));
  if (Number.isNaN(query.until)) throw createOptionError(owner, 'until', 'a time in ms since 1970');
  return { ...query, terms: parseQuery(search), score: score ? parseScoreFilter(owner, score) : undefined };
}

function parseScoreFilter(owner: string, text: string): ScoreFilter {
  const [, name, operator, value] = /^(.+?)\s*(<=|>=|!=|<|>|=)\s*(.*)$/s.exec(text.trim()) ?? [];
  if (name === undefined) return { name: text.trim() };
  if (!value) return { name };
  if (operator !== '=' && operator !== '!=' && Number.isNaN(Number(value)))
    throw createOptionError(owner, 'score', `a number after "${operator}", as in "accuracy${operator}0.5"`);
  return { name, operator, value };
}
