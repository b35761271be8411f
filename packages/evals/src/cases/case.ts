import { SpanloomError } from '@spanloom/sink';
import type { Rule } from '@spanloom/sink/util';

/** Identifies a case across reports. `1` and `'1'` are the same id. */
export type CaseId = string | number;

/** One input of an evaluation. */
export interface Case<Input = unknown, Expected = unknown> {
  /** Default: the index of the case. It is exported on spans, whatever the content policy. */
  readonly id?: CaseId | undefined;
  readonly input: Input;
  /** Passed to the scorers. */
  readonly expected?: Expected | undefined;
}

/** A larger number loses digits when JSON is parsed. */
export const CASE_ID_RULE: Rule = {
  expected: 'a non-empty string or a safe integer',
  test: (id) => (typeof id === 'string' && id !== '') || Number.isSafeInteger(id),
};

/** Returns the indexes of the first two cases that have the same id, including a default id. */
export function findDuplicateId(cases: readonly Case[]): [first: number, second: number] | undefined {
  const indexesById = new Map<string, number>();
  for (const [index, { id = index }] of cases.entries()) {
    const firstIndex = indexesById.getOrInsert(String(id), index);
    if (firstIndex !== index) return [firstIndex, index];
  }
  return undefined;
}

/** One unvalidated case of a file, with the 1-based line on which it starts. */
export interface CaseRow {
  readonly line: number;
  readonly fields: readonly (readonly [name: string, value: unknown])[];
}

export const COLUMNS: readonly string[] = ['id', 'input', 'expected'];

export const toColumnName = (name: string): string => name.trim().toLowerCase();

export function createLineError(path: string, line: number, problem: string): SpanloomError {
  return new SpanloomError('invalid_cases', `Cannot load the cases in "${path}", line ${line}: ${problem}.`, {
    quotesData: true,
  });
}
