import type { DestinationOptions } from '@spanloom/sink';
import { checkOptions, DESTINATION_OPTION_RULES, is } from '@spanloom/sink/util';

/** The options of {@link consoleTree}. */
export interface ConsoleTreeOptions extends DestinationOptions {
  /** Receives the text of each tree, without a final line break, in place of stderr. */
  readonly write?: ((text: string) => void) | undefined;
  /** Uses ANSI colours. By default, only if the output is stderr and that is a terminal with colours. */
  readonly color?: boolean | undefined;
  /** The maximum number of spans to show of one trace; the others are counted. 100 by default. */
  readonly maxSpans?: number | undefined;
}

/** The destination that {@link consoleTree} returns. */
export interface ConsoleTree extends ConsoleTreeOptions {
  readonly name: 'console';
  readonly type: 'console-tree';
}

/**
 * Creates a destination that prints each finished trace as a tree on stderr, and a summary of the metrics at shutdown.
 *
 * @throws `invalid_option` for an unknown or invalid option.
 */
export function consoleTree(options: ConsoleTreeOptions = {}): ConsoleTree {
  const rules = { ...DESTINATION_OPTION_RULES, write: is.function, color: is.boolean, maxSpans: is.number(1, 10_000) };
  checkOptions('consoleTree', options, rules);
  return { ...options, name: 'console', type: 'console-tree' };
}

export function isConsoleTree(target: unknown): target is ConsoleTree {
  return (target as Partial<ConsoleTree> | null)?.type === 'console-tree';
}
