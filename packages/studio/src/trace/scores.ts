import { Attr } from '@spanloom/semconv';
import type { Attributes, Score } from './types.ts';
import { asString, isHidden } from './values.ts';

/** Reads the attributes of a `gen_ai.evaluation.result` record. Returns `undefined` if they have no name or no value. */
export function readScore(attributes: Attributes, spanId: string, time: number): Score | undefined {
  const [name, label] = [asString(attributes[Attr.scoreName]), asString(attributes[Attr.scoreLabel])];
  const [number, comment] = [attributes[Attr.scoreValue], attributes[Attr.scoreComment]];
  const isBoolean = attributes[Attr.scoreType] === 'boolean';
  const value = typeof number === 'number' ? (isBoolean ? number !== 0 : number) : label;
  if (name === undefined || value === undefined) return undefined;
  return { name, value, comment: isHidden(comment) ? undefined : asString(comment), spanId, time };
}

/** Returns the latest value of each score name, or `undefined` if `scores` is empty. */
export function getLatestScores(scores: readonly Score[]): Record<string, Score['value']> | undefined {
  if (scores.length === 0) return undefined;
  return Object.fromEntries(scores.toSorted((a, b) => a.time - b.time).map(({ name, value }) => [name, value]));
}
