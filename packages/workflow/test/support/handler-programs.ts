// Generates handler programs, and interprets them as workflows that can be interrupted at any point.
import { executor, forEach, from, join, stateKey, workflow, type Context } from '@spanloom/workflow';

type StateName = 'count' | 'list' | 'profile';

type Statement =
  | { kind: 'once' | 'request' | 'mutateResult' | 'mutateInput'; id: number }
  | { kind: 'caughtFailure'; id: number; isRepeated: boolean }
  | { kind: 'read' | 'update' | 'set' | 'mutateState'; id: number; name: StateName }
  | { kind: 'inEffect'; id: number; statement: Statement }
  | { kind: 'child'; id: number; body: Statement[]; fails: boolean }
  | { kind: 'forEach'; id: number; body: Statement[] }
  | { kind: 'all' | 'any'; id: number; branches: Statement[][] };

export interface ProgramOptions {
  hasRequests?: boolean;
  /** Its output is deterministic only if `Service.completeInOrder` decides when each effect ends. */
  hasConcurrency?: boolean;
  /** Half of the statements that use the state run inside a `once`. By default, a third of the programs have that. */
  hasStateInEffects?: boolean;
}

/** Returns a pseudo-random integer below `limit` at each call. */
function createRandom(seed: number) {
  let state = seed >>> 0;
  return (limit: number) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
}

export function generateProgram(seed: number, options: ProgramOptions = {}): Statement[] {
  const random = createRandom(seed);
  const { hasRequests, hasConcurrency, hasStateInEffects = seed % 3 === 2 } = options;
  let nextId = 0;

  // The items of a forEach conflict if they replace a value, and are reordered if one pauses.
  function generateBlock(depth: number, isInItem: boolean): Statement[] {
    return Array.from({ length: depth === 0 ? 4 + random(4) : 1 + random(4) }, () =>
      generateStatement(depth, isInItem),
    );
  }

  function generateStatement(depth: number, isInItem: boolean): Statement {
    const kinds: Statement['kind'][] = ['once', 'once', 'caughtFailure', 'read', 'read', 'update', 'update'];
    kinds.push('mutateResult', 'mutateInput');
    if (!isInItem) kinds.push('set', 'mutateState');
    if (!isInItem && hasRequests) kinds.push('request');
    if (depth < 3) kinds.push('child', 'child', 'child');
    if (depth < 2) kinds.push('forEach');
    if (depth < 2 && hasConcurrency) kinds.push('all', 'any');
    const [kind, id] = [kinds[random(kinds.length)]!, nextId++];
    if (kind === 'child') return { kind, id, body: generateBlock(depth + 1, isInItem), fails: random(4) === 0 };
    if (kind === 'forEach') return { kind, id, body: generateBlock(depth + 1, true) };
    if (kind === 'all' || kind === 'any') {
      return { kind, id, branches: [generateBlock(depth + 1, isInItem), generateBlock(depth + 1, isInItem)] };
    }
    if (kind === 'caughtFailure') return { kind, id, isRepeated: random(2) === 0 };
    const statement = { kind, id, name: (['count', 'list', 'profile'] as const)[random(3)]! } as Statement;
    const usesState = ['read', 'update', 'set'].includes(kind);
    return usesState && hasStateInEffects && id % 2 === 0 ? { kind: 'inEffect', id, statement } : statement;
  }
  return generateBlock(0, false);
}

/** The outside world of a program: the same call always has the same outcome. */
export class Service {
  /** Each execution, with what its handler had observed before it. */
  readonly calls: string[] = [];
  /** The calls that ran again although their handler had already acted on their outcome. */
  readonly repeatedCalls: string[] = [];
  readonly #actedOn = new Set<string>();
  readonly #inFlight: { name: string; complete: () => void }[] = [];
  #isOrdered = false;
  /** A handler is waiting for its retry. */
  isRetrying = false;

  async call(name: string, observed: unknown): Promise<void> {
    this.calls.push(`${name} ${JSON.stringify(observed)}`);
    if (this.#actedOn.has(name)) this.repeatedCalls.push(name);
    if (this.#isOrdered) await new Promise<void>((complete) => this.#inFlight.push({ name, complete }));
  }

  markActedOn(name: string) {
    this.#actedOn.add(name);
  }

  /** Until `run` settles, completes one call whenever the engine is idle, in an order that depends only on the names. */
  async completeInOrder<T>(run: () => Promise<T>): Promise<T> {
    const getRank = (name: string) =>
      Array.from(name).reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 997, 0);
    this.#isOrdered = true;
    const result = run();
    for (let isSettled = false; !isSettled;) {
      isSettled = await Promise.race([
        Promise.allSettled([result]).then(() => true),
        new Promise<boolean>((resolve) => setImmediate(() => resolve(false))),
      ]);
      this.#inFlight.sort((a, b) => getRank(a.name) - getRank(b.name) || a.name.localeCompare(b.name));
      if (!this.isRetrying) this.#inFlight.shift()?.complete();
    }
    return await result;
  }
}

/** `retry` repeats the innermost handler, and `retryRoot` the outermost. Each point is used at most once. */
export interface Interruption {
  readonly kind: 'pause' | 'retry' | 'retryRoot';
  readonly point: string;
}

export interface InterpreterOptions {
  readonly service: Service;
  readonly interruption?: Interruption;
  /** Collects the points at which an interruption cannot reorder concurrent work. */
  readonly points?: Set<string>;
  /** Another task of the same step updates `count`. */
  readonly hasSibling?: boolean;
}

const STATE = {
  count: stateKey('count', 0),
  list: stateKey<unknown[]>('list', []),
  profile: stateKey<any>('profile', {}),
};

class InjectedError extends Error {}

interface Frame {
  readonly ctx: Context;
  readonly input: { path: string; isConcurrent: boolean; isInItem: boolean; tokens: number[] };
  /** All that the handler has observed. */
  readonly trace: unknown[];
  readonly isConcurrent: boolean;
}

/** Returns a workflow whose output is all that the program observed, and the final state. */
export function createProgramWorkflow(program: Statement[], options: InterpreterOptions) {
  const { service, interruption, points, hasSibling } = options;
  let hasThrown = false;

  function createHandler(id: string, body: Statement[], isRoot: boolean, fails = false) {
    const hasRetry = interruption?.kind === 'retry' || (isRoot && interruption?.kind === 'retryRoot');
    async function handle(input: Frame['input'], ctx: Context) {
      service.isRetrying = false;
      const frame: Frame = { ctx, input, trace: [[...input.tokens]], isConcurrent: input.isConcurrent };
      await runBlock(body, frame);
      // Otherwise the number of microtasks in the engine would decide which of two children ends first.
      if (input.isConcurrent) await callOnce('end', frame);
      await passPoint('end', frame);
      if (fails) throw Object.assign(new Error(`${id} failed`), { trace: frame.trace });
      return frame.trace;
    }
    const when = (error: any) => (service.isRetrying = isInjected(error));
    return executor(id, handle, hasRetry ? { retry: { attempts: 2, delay: 0, when } } : {});
  }

  const isInjected = (error: any): boolean =>
    error instanceof InjectedError || (!!error?.cause && isInjected(error.cause));

  async function passPoint(name: string | number, { ctx, input, isConcurrent }: Frame) {
    const point = `${input.path}/${name}`;
    if (isConcurrent) return;
    points?.add(point);
    if (interruption?.point !== point) return;
    if (interruption.kind === 'pause' && !input.isInItem) await ctx.request('interruption');
    if (interruption.kind === 'pause' || hasThrown) return;
    hasThrown = true;
    throw new InjectedError();
  }

  async function runBlock(statements: Statement[], frame: Frame) {
    for (const statement of statements) {
      await passPoint(statement.id, frame);
      await runStatement(statement, frame);
    }
  }

  async function callOnce(key: string, frame: Frame, { suffix = '', fails = false, onStart = () => {} } = {}) {
    const [name, observed] = [`${frame.input.path}/${key}${suffix}`, structuredClone(frame.trace)];
    const result = await frame.ctx.once(key, async () => {
      onStart();
      await service.call(name, observed);
      if (fails) throw Object.assign(new Error('Declined'), { code: name });
      return [name, 1, 2];
    });
    service.markActedOn(name);
    return result;
  }

  /** Rethrows anything but a failure that the program contains. */
  function describeFailure(error: any) {
    if (!error?.trace && error?.message !== 'Declined') throw error;
    return { message: error.message, code: error.code, trace: error.trace };
  }

  async function runStatement(statement: Statement, frame: Frame): Promise<unknown> {
    const { ctx, input, trace, isConcurrent } = frame;
    const { id } = statement;
    const path = `${input.path}/${id}`;
    switch (statement.kind) {
      case 'once':
        return trace.push((await callOnce(`${id}`, frame))[0]);
      case 'mutateResult':
        return trace.push((await callOnce(`${id}`, frame)).shift());
      case 'mutateInput':
        return trace.push(input.tokens.shift() ?? null);
      case 'request':
        return trace.push(await ctx.request('approve', 'same payload'));
      case 'caughtFailure': {
        trace.push(await callOnce(`${id}`, frame, { fails: true }).catch(describeFailure));
        const key = statement.isRepeated ? `${id}` : `${id}-fallback`;
        return await callOnce(key, frame, { suffix: '+', onStart: () => service.markActedOn(path) });
      }
      case 'read':
        return trace.push(structuredClone(ctx.state.get<unknown>(STATE[statement.name])));
      case 'update':
        if (statement.name === 'count') return ctx.state.update(STATE.count, (count) => count + id);
        if (statement.name === 'list') return ctx.state.update(STATE.list, (list) => [...list, path]);
        return ctx.state.update(STATE.profile, (profile) => ({
          ...profile,
          last: path,
          previous: profile.last ?? null,
        }));
      case 'set':
        if (statement.name === 'profile') return ctx.state.set(STATE.profile, { reset: path });
        return ctx.state.set(STATE.list, [...ctx.state.get(STATE.list).slice(-2), path]);
      case 'mutateState':
        return statement.name === 'profile'
          ? (ctx.state.get(STATE.profile)[id] = path)
          : ctx.state.get(STATE.list).push(path);
      case 'inEffect': {
        const observed = structuredClone(trace);
        const reads = await ctx.once(`${id}`, async () => {
          await service.call(path, observed);
          const inner = { ...frame, trace: [] };
          await runStatement(statement.statement, inner);
          return inner.trace;
        });
        service.markActedOn(path);
        return trace.push(reads);
      }
      case 'child': {
        const child = createHandler(`child${id}`, statement.body, false, statement.fails);
        return trace.push(await ctx.run(`${id}`, child, { ...input, path, isConcurrent }).catch(describeFailure));
      }
      case 'forEach': {
        const items = [0, 1].map((index) => ({ path: `${path}.${index}`, isConcurrent, isInItem: true, tokens: [1] }));
        const batch = forEach(createHandler(`item${id}`, statement.body, false), { concurrency: 1 });
        return trace.push(await ctx.run(`${id}`, batch, items));
      }
      default: {
        const branches = statement.branches.map(async (branch, index) => {
          await runBlock(branch, { ...frame, isConcurrent: true });
          await callOnce(`${id}-branch${index}`, frame);
          return index;
        });
        if (statement.kind === 'any') await callOnce(`${id}-winner${await Promise.any(branches)}`, frame);
        return await Promise.all(branches);
      }
    }
  }

  const start = executor('start', (_: unknown) => ({
    path: '',
    isConcurrent: false,
    isInItem: false,
    tokens: [1, 2, 3],
  }));
  const main = createHandler('main', program, true);
  const sibling = executor('sibling', (_: unknown, ctx) => {
    if (hasSibling) ctx.state.update(STATE.count, (count) => count + 1000);
    return 'done';
  });
  const report = executor('report', (joined: { main: unknown; sibling: unknown }, ctx) => ({
    trace: joined.main,
    state: Object.values(STATE).map((key) => ctx.state.get<unknown>(key)),
  }));
  const edges = [from(start).to(main, sibling), join({ main, sibling }).to(report)];
  return workflow('program', { start, edges, output: report });
}
