import type { ScoreData } from '@spanloom/sink';
import { escapeForTerminal } from '@spanloom/sink/util';
import type { Styler } from './format.ts';

const MAX_TEXT_LENGTH = 200;

/** Renders a score as one line. */
export function renderScore({ name, value, comment, traceId, spanId }: ScoreData, applyStyle: Styler): string {
  const cells = [
    applyStyle('bold', `score ${escapeForTerminal(name, MAX_TEXT_LENGTH)}`),
    escapeForTerminal(String(value), MAX_TEXT_LENGTH),
    comment && `"${escapeForTerminal(comment, MAX_TEXT_LENGTH)}"`,
    applyStyle('dim', `trace ${traceId} span ${spanId}`),
  ];
  return cells.filter(Boolean).join('  ');
}
