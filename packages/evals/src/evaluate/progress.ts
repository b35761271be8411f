import { errorMessage } from '@spanloom/sink';
import { escapeForTerminal, logWarning } from '@spanloom/sink/util';
import type { EvaluateOptions, Progress } from './options.ts';

const CLEAR_LINE = '\x1b[2K';

export interface ProgressReporter extends Disposable {
  report(progress: Progress): void;
}

export function createProgressReporter(total: number, onProgress: EvaluateOptions['onProgress']): ProgressReporter {
  if (onProgress) return createCallbackReporter(onProgress);
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') return createTerminalReporter(total);
  return { report() {}, [Symbol.dispose]() {} };
}

/** A failure of the callback must not discard trials that have been paid for. */
function createCallbackReporter(onProgress: (progress: Progress) => unknown): ProgressReporter {
  let hasWarned = false;
  const warnOnce = (error: unknown): void => {
    if (hasWarned) return;
    hasWarned = true;
    logWarning(`"onProgress" threw, and the evaluation continues: ${escapeForTerminal(errorMessage(error), 200)}`);
  };
  return { report: (progress) => void Promise.try(onProgress, progress).catch(warnOnce), [Symbol.dispose]() {} };
}

function createTerminalReporter(total: number): ProgressReporter {
  const { stderr } = process;
  // The cursor stays in the first column, so that other output replaces the line.
  const draw = (text: string): void => void stderr.write(`${CLEAR_LINE}${text.slice(0, (stderr.columns || 80) - 1)}\r`);
  let failureCount = 0;
  draw(`0/${total} trials`);
  return {
    report({ completed, result, usage }) {
      if (result.error) failureCount++;
      const parts = [`${completed}/${total} trials`];
      if (failureCount > 0) parts.push(`${failureCount} failed`);
      if (usage.totalTokens > 0) parts.push(`${usage.totalTokens} tokens`);
      if (usage.cost !== undefined) parts.push(`$${usage.cost.toFixed(4)}`);
      draw(parts.join(', '));
    },
    [Symbol.dispose]: () => draw(''),
  };
}
