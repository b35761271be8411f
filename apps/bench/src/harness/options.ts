import { parseArgs } from 'node:util';

export interface Options {
  readonly words: readonly string[];
  /** In ms, like `round` and `duration`. If it is absent, the suite's default applies. */
  readonly warmup: number | undefined;
  readonly round: number;
  readonly rounds: number;
  readonly duration: number;
  readonly size: number | undefined;
  readonly all: boolean;
  readonly alone: boolean;
  readonly profile: boolean;
}

/** An invalid command line. */
export class UsageError extends Error {}

function parseFlags(args: string[]) {
  const [string, boolean] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const numbers = { warmup: string, round: string, rounds: string, duration: string, size: string };
  try {
    const options = { ...numbers, all: boolean, alone: boolean, 'cpu-prof': boolean };
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function parseNumberFlag(name: string, text: string | undefined, minimum: number, scale = 1): number | undefined {
  if (text === undefined) return undefined;
  if (Number.isFinite(Number(text)) && Number(text) >= minimum) return Math.round(Number(text) * scale);
  throw new UsageError(`--${name} takes a number of at least ${minimum}.`);
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseFlags(args);
  return {
    words: positionals,
    warmup: parseNumberFlag('warmup', values.warmup, 0, 1000),
    round: parseNumberFlag('round', values.round, 0, 1000) ?? 1000,
    rounds: parseNumberFlag('rounds', values.rounds, 1) ?? 5,
    duration: parseNumberFlag('duration', values.duration, 1, 1000) ?? 600_000,
    size: parseNumberFlag('size', values.size, 1),
    all: values.all ?? false,
    alone: values.alone ?? false,
    profile: values['cpu-prof'] ?? false,
  };
}

/** Returns the items whose tags include all of `words`. */
export function selectByTags<T>(
  items: readonly T[],
  words: readonly string[],
  getTags: (item: T) => readonly string[],
): T[] {
  const selected = items.filter((item) => words.every((word) => getTags(item).includes(word)));
  if (selected.length > 0) return selected;
  const tags = [...new Set(items.flatMap(getTags))];
  throw new UsageError(`Nothing matches "${words.join(' ')}". The words here are: ${tags.join(', ')}.`);
}

export function validateChoice<T extends string>(label: string, word: string | undefined, choices: readonly T[]): T {
  if (choices.includes(word as T)) return word as T;
  throw new UsageError(`The ${label} must be one of: ${choices.join(', ')}.`);
}
