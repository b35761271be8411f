// Generates a workflow from a seed alone, so that another process can build the same one.
import { hash } from 'node:crypto';
import { executor, forEach, from, join, optional, sendTo, stateKey, workflow } from '@spanloom/workflow';
import type { Context, EdgeGroup, Executor, Workflow } from '@spanloom/workflow';

/** `mark` is a hash of everything that preceded the message, so any difference in a run changes its outputs. */
export interface Token {
  readonly mark: string;
  readonly round: number;
}

export const FIRST_TOKEN: Token = { mark: 'start', round: 0 };

export interface RandomGraphOptions {
  /** Awaited by handlers and conditions, to vary the timing. */
  readonly delay?: () => Promise<unknown> | undefined;
  /** Called for each effect that is executed rather than replayed. */
  readonly onEffect?: (idempotencyKey: string) => void;
  /** Called once `ctx.once` has resolved, after which the effect must never run again. */
  readonly onRecorded?: (idempotencyKey: string) => void;
  /** Allows one executor to throw. With two, timing would decide which of them fails the run. */
  readonly failures?: boolean;
  /** Allows executors to pause. Answer each request with `createAnswer(payload)`. */
  readonly pauses?: boolean;
}

type Step = Executor<unknown, unknown>;

const MAX_ROUNDS = 2;
const COUNTER = stateKey('counter', 0);

const hashToHex = (...parts: unknown[]) => hash('sha1', JSON.stringify(parts)).slice(0, 8);
const hashToInteger = (...parts: unknown[]) => parseInt(hashToHex(...parts), 16);

export const createAnswer = (payload: unknown) => hashToHex('answer', payload);

/** Merges a join's record, or the results of a forEach, into one token. */
function mergeTokens(message: unknown): Token {
  if (typeof (message as Token).mark === 'string') return message as Token;
  const tokens = Object.values(message as Record<string, Token>);
  return { mark: hashToHex(message), round: Math.max(0, ...tokens.map(({ round }) => round)) };
}

export function createRandomGraph(seed: number, options: RandomGraphOptions = {}): Workflow<unknown, unknown> {
  return createGraph(`g${seed}`, 0, options);
}

function createGraph(id: string, depth: number, options: RandomGraphOptions): Workflow<unknown, unknown> {
  let drawCount = 0;
  const nextIntegerBelow = (limit: number) => hashToInteger(id, drawCount++) % limit;
  const size = depth === 0 ? 3 + nextIntegerBelow(9) : 2 + nextIntegerBelow(3);
  const failingIndex = options.failures && depth === 0 && nextIntegerBelow(4) === 0 ? nextIntegerBelow(size) : -1;
  const steps = Array.from({ length: size }, (_, index) =>
    createStep(
      `${id}.n${index}`,
      index === failingIndex ? 'throw' : KINDS[nextIntegerBelow(KINDS.length)]!,
      depth,
      options,
    ),
  );

  const createCondition = (salt: number) => async (message: unknown) => {
    await options.delay?.();
    return hashToInteger(salt, message) % 4 > 0;
  };
  const edges: EdgeGroup[] = [];
  for (let index = 1; index < size; index++) {
    const source = from(steps[nextIntegerBelow(index)]!);
    const [target, sibling] = [steps[index]!, steps[index + 1]];
    const shape = nextIntegerBelow(9);
    const salt = nextIntegerBelow(1000);
    if (shape < 3 && index > 1) {
      const sources = [...new Set([nextIntegerBelow(index), nextIntegerBelow(index), index - 1])];
      const slots = sources.map(
        (sourceIndex) =>
          [`s${sourceIndex}`, nextIntegerBelow(6) === 0 ? steps[sourceIndex]! : optional(steps[sourceIndex]!)] as const,
      );
      edges.push(join(Object.fromEntries(slots)).to(target as never));
    } else if (shape < 6 && sibling) {
      index++;
      const selectTargets = (message: unknown) =>
        (['target', 'sibling'] as const).filter((name) => hashToInteger(name, message) % 3);
      const edgeVariants = [source.to(target, sibling), source.case(createCondition(salt), target).otherwise(sibling)];
      edges.push(edgeVariants[nextIntegerBelow(3)] ?? source.select({ target, sibling }, selectTargets));
    } else {
      edges.push(shape % 2 ? source.to(target) : source.when(createCondition(salt)).to(target));
    }
  }
  // A back edge often leads from the last step to the first, which puts every join in one loop.
  for (let loopCount = depth === 0 ? nextIntegerBelow(3) : 0; loopCount > 0; loopCount--) {
    const last = nextIntegerBelow(2) ? size - 1 : nextIntegerBelow(size);
    const backEdge = from(steps[last]!)
      .when((message) => mergeTokens(message).round < MAX_ROUNDS)
      .map((message) => ({ ...mergeTokens(message), round: mergeTokens(message).round + 1 }));
    edges.push(backEdge.to(steps[nextIntegerBelow(2) ? 0 : nextIntegerBelow(last + 1)]!));
  }
  const output = steps.filter((_, index) => index === size - 1 || nextIntegerBelow(4) === 0);
  return workflow(id, { start: steps[0]!, edges, output, maxSteps: 200 });
}

const KINDS = [
  ...(['plain', 'plain', 'plain', 'effect', 'effect', 'counter', 'counter', 'ask'] as const),
  ...(['silent', 'generator', 'addressed', 'child', 'list', 'summed', 'nested'] as const),
];

function createStep(
  id: string,
  kind: (typeof KINDS)[number] | 'throw',
  depth: number,
  options: RandomGraphOptions,
): Step {
  const createNextToken = (message: unknown, ...extra: unknown[]): Token => {
    const { mark, round } = mergeTokens(message);
    return { mark: hashToHex(id, mark, ...extra), round };
  };
  const runEffect = async (message: unknown, ctx: Context) => {
    const { token, key } = await ctx.once('effect', async ({ idempotencyKey }) => {
      options.onEffect?.(idempotencyKey);
      await options.delay?.();
      return { token: createNextToken(message), key: idempotencyKey };
    });
    options.onRecorded?.(key);
    return token;
  };
  const runEffectAndRequest = async (message: unknown, ctx: Context) => {
    const token = await runEffect(message, ctx);
    ctx.state.update(COUNTER, (sum) => sum + 1);
    return createNextToken(token, options.pauses ? await ctx.request('check', token.mark) : createAnswer(token.mark));
  };
  const createExecutor = (handler: (message: unknown, ctx: Context) => unknown): Step =>
    executor(id, async (message: unknown, ctx) => {
      await options.delay?.();
      return handler(message, ctx);
    });
  const inner = executor(`${id}.inner`, runEffectAndRequest);

  switch (kind) {
    case 'effect':
      return createExecutor(runEffect);
    case 'ask':
      return createExecutor(runEffectAndRequest);
    case 'counter':
      return createExecutor((message, ctx) => {
        ctx.state.update(COUNTER, (sum) => sum + (hashToInteger(message) % 100));
        return createNextToken(message, ctx.state.get(COUNTER));
      });
    case 'silent':
      return createExecutor((message) => (hashToInteger(id, message) % 3 ? createNextToken(message) : undefined));
    case 'generator':
      return createExecutor(async function* (message) {
        yield createNextToken(message);
        if (hashToInteger(id, message) % 3 === 0) yield createNextToken(message, 'again');
      });
    case 'addressed':
      return createExecutor((message) => {
        const nextStepId = id.replace(/\d+$/, (index) => String(Number(index) + 1));
        return hashToInteger(id, message) % 3 ? createNextToken(message) : sendTo(nextStepId, createNextToken(message));
      });
    case 'child':
      return createExecutor((message, ctx) => ctx.run('child', inner, message));
    case 'list': {
      const each = forEach(inner, { concurrency: 2 });
      const createItems = (message: unknown) => [0, 1, 2].map((item) => createNextToken(message, item));
      return createExecutor(async (message, ctx) => mergeTokens(await ctx.run('list', each, createItems(message))));
    }
    case 'summed': {
      const add = executor(`${id}.add`, async ({ key, amount }: { key: string; amount: number }, ctx) => {
        await runEffectAndRequest({ mark: hashToHex(id, amount), round: 0 }, ctx);
        ctx.state.update<number>(key, (sum) => sum! + amount);
      });
      const each = forEach(add, { concurrency: 2 });
      return createExecutor(async (message, ctx) => {
        const key = ctx.idempotencyKey;
        ctx.state.set(key, 100);
        await ctx.run(
          'items',
          each,
          [1, 2, 4].map((amount) => ({ key, amount })),
        );
        const sum = ctx.state.get(key);
        return sum === 107 ? createNextToken(message) : Promise.reject(new Error(`The sum is ${String(sum)}`));
      });
    }
    case 'nested':
      return depth === 0 ? createGraph(id, 1, options) : createExecutor(runEffect);
    case 'throw':
      return createExecutor((message) => {
        if (hashToInteger(id, message) % 3) throw new RangeError(`${id} failed`);
        return createNextToken(message);
      });
    default:
      return executor(id, (message: unknown) => createNextToken(message));
  }
}
