import { checkOption, checkOptions, createOptionError, is } from '@spanloom/sink/util';
import type { AnyExecutor, Executor, InputOf, OutputOf, Payload } from '@spanloom/workflow';
import { defineExecutor, getDefinition, OPTION_RULES, type ChildCall } from '@spanloom/workflow/engine';
import { HISTORY, type History } from '../messages/history.ts';
import { NODE_TRACING } from './node-spans.ts';

type Branches = Readonly<Record<string, AnyExecutor>>;

type Results<B extends Branches> = { [Name in keyof B]: Payload<OutputOf<B[Name]>> };

/** The intersection of the branches' input types. */
type CommonInput<B extends Branches> = { [Name in keyof B]: (input: InputOf<B[Name]>) => void }[keyof B] extends (
  input: infer Input,
) => void
  ? Input
  : never;

/** The options of `parallel`. */
export interface ParallelOptions<B extends Branches> {
  /** Returns the name of the branch whose history the conversation continues with. By default it keeps none of them. */
  readonly keep?: ((results: Results<B>) => (keyof B & string) | undefined) | undefined;
}

interface BranchResult {
  readonly output: unknown;
  readonly history: History | undefined;
}

const toBranchResult: ChildCall['mapOutput'] = (output, sets): BranchResult => ({
  output,
  history: sets.find(([key]) => key === HISTORY.name)?.[1] as BranchResult['history'],
});

/** Creates a node that runs all the branches concurrently, each on its own copy of the history, and sends their results by name. */
export function parallel<B extends Branches>(
  id: string,
  branches: B,
  options?: ParallelOptions<B>,
): Executor<CommonInput<B>, Results<B>, false>;
export function parallel(id: string, branches: Branches, options: ParallelOptions<Branches> = {}): AnyExecutor {
  checkOption('parallel', 'id', id, OPTION_RULES.name);
  checkOptions(id, options, { keep: is.function });
  const names = Object.keys(branches);
  const definitions = names.map((name) => getDefinition(branches[name], id, name));

  const definition = defineExecutor({ id, type: 'function', tracing: NODE_TRACING }, async (input, attempt) => {
    const { state } = attempt.ctx;
    const history = state.get(HISTORY);
    const branchResults = (await attempt.runChildren('branches', {
      count: names.length,
      concurrency: Infinity,
      getCall: (index) => ({ key: names[index]!, definition: definitions[index]!, input, mapOutput: toBranchResult }),
    })) as BranchResult[];
    const results = Object.fromEntries(names.map((name, index) => [name, branchResults[index]!.output]));
    const keptName = options.keep?.(results);
    if (keptName !== undefined && !names.includes(keptName))
      throw createOptionError(id, 'keep', 'a function that returns the name of a branch');
    state.set(HISTORY, branchResults[names.indexOf(keptName!)]?.history ?? history);
    return results;
  });
  return { id, '~definition': definition };
}
