import { EdgeGroupType } from '@spanloom/semconv';
import { SpanloomError } from '@spanloom/sink';
import { checkOption, is } from '@spanloom/sink/util';
import type { MaybePromise } from '../common/coroutine.ts';
import { quoteIds } from '../common/errors.ts';
import type { Payload } from '../common/messages.ts';
import { getFunctionName, type SwitchCase, type EdgeGroup, type EdgeSpec, type EdgeStage } from './edge-group.ts';
import type { Decider, TargetSelector } from './edge-group.ts';
import type { AssertAssignable } from './assignability.ts';
import type { AnyExecutor, OutputOf } from './executor.ts';

type Test<Message> = (message: Payload<Message>) => MaybePromise<unknown>;
type Guard<Message, Narrow extends Payload<Message>> = (message: Payload<Message>) => message is Narrow;

type Tag = string | number | boolean;

/** The keys of a message whose values are a fixed set. */
type Discriminant<Message> = {
  [Key in keyof Message]: string extends Message[Key]
    ? never
    : number extends Message[Key]
      ? never
      : Message[Key] extends Tag
        ? Key
        : never;
}[keyof Message] &
  keyof Message;

type TagsOf<Message, Key extends keyof Message> = `${Message[Key] & Tag}`;

type Tagged<Message, Key extends PropertyKey, Name> =
  Message extends Record<Key, infer Value extends Tag>
    ? Value extends unknown
      ? `${Value}` extends `${Name & Tag}`
        ? Message & Record<Key, Value>
        : never
      : never
    : never;

/** A first-match switch. Without `otherwise`, a message that matches no case is dropped. */
export interface Cases<Message> extends EdgeGroup {
  /** Sends a message to `target` if `test` holds and no earlier case matched. A type guard narrows the message. */
  // `Narrow` has a default because the compiler's first inference pass skips an untyped arrow function.
  case<Target extends AnyExecutor, Narrow extends Payload<Message> = never>(
    test: Guard<Message, Narrow>,
    target: Target & AssertAssignable<Narrow, Target>,
  ): Cases<Exclude<Message, Narrow>>;
  case<Target extends AnyExecutor>(
    test: Test<Message>,
    target: Target & AssertAssignable<Message, Target>,
  ): Cases<Message>;
  /** Sends a message that matches no case to `target`. */
  otherwise<Target extends AnyExecutor>(target: Target & AssertAssignable<Message, Target>): EdgeGroup;
}

/** The result of `from`. `when` and `map` apply in order, before the targets are selected. */
export interface EdgeBuilder<Message> extends Pick<Cases<Message>, 'case'> {
  /** Drops a message unless `test` holds. A type guard narrows the message. */
  when<Narrow extends Payload<Message>>(test: Guard<Message, Narrow>): EdgeBuilder<Narrow>;
  when(test: Test<Message>): EdgeBuilder<Message>;
  /** Replaces each message with the result of `transform`. */
  map<Mapped>(transform: (message: Payload<Message>) => Mapped): EdgeBuilder<Awaited<Mapped>>;
  /** Sends each message to every target. */
  to<Targets extends readonly AnyExecutor[]>(
    ...targets: Targets & { readonly [Index in keyof Targets]: AssertAssignable<Message, Targets[Index]> }
  ): EdgeGroup;
  /** Routes by the value of the discriminant `key`. Every value needs a target. */
  switch<
    Key extends Discriminant<Payload<Message>>,
    Targets extends Record<TagsOf<Payload<Message>, Key>, AnyExecutor>,
  >(
    key: Key,
    targets: Targets & {
      readonly [Name in keyof Targets]: `${Name & Tag}` extends TagsOf<Payload<Message>, Key>
        ? AssertAssignable<Tagged<Payload<Message>, Key, Name>, Targets[Name]>
        : never;
    },
  ): EdgeGroup;
  /** Sends each message to the targets whose keys `selector` returns. */
  select<Targets extends Record<string, AnyExecutor>>(
    targets: Targets & { readonly [Name in keyof Targets]: AssertAssignable<Message, Targets[Name]> },
    selector: (message: Payload<Message>) => MaybePromise<readonly NoInfer<keyof Targets & string>[]>,
  ): EdgeGroup;
}

/** Starts an edge group whose source is `source`, as in `from(a).when(test).to(b)`. */
export function from<Source extends AnyExecutor>(source: Source): EdgeBuilder<OutputOf<Source>> {
  return new EdgeGroupBuilder(source, []) as unknown as EdgeBuilder<OutputOf<Source>>;
}

type AnyTest = (message: unknown) => unknown;

interface Branch {
  readonly test: AnyTest | undefined;
  readonly target: unknown;
}

const NO_CASE: TargetSelector = { decider: { deciderKind: 'case' }, apply() {}, toTargets: () => [] };

const FUNCTION_RULE = is.required(is.function);
const TARGETS_RULE = is.required({ ...is.object, expected: 'an object of executors by name' });

class EdgeGroupBuilder {
  readonly #source: unknown;
  readonly #stages: readonly EdgeStage[];

  constructor(source: unknown, stages: readonly EdgeStage[]) {
    this.#source = source;
    this.#stages = stages;
  }

  when(apply: AnyTest): EdgeGroupBuilder {
    checkOption('when', 'condition', apply, FUNCTION_RULE);
    return new EdgeGroupBuilder(this.#source, [
      ...this.#stages,
      { kind: 'when', apply, decider: toDecider('condition', apply) },
    ]);
  }

  map(apply: AnyTest): EdgeGroupBuilder {
    checkOption('map', 'mapping', apply, FUNCTION_RULE);
    return new EdgeGroupBuilder(this.#source, [
      ...this.#stages,
      { kind: 'map', apply, decider: toDecider('map', apply) },
    ]);
  }

  to(...targets: unknown[]): EdgeGroup {
    return this.#createGroup({ type: targets.length === 1 ? EdgeGroupType.single : EdgeGroupType.fanOut, targets });
  }

  switch(key: string, byTag: Record<string, unknown>): EdgeGroup {
    checkOption('switch', 'targets', byTag, TARGETS_RULE);
    const targets = [...new Set(Object.values(byTag))];
    const indexes = new Map(Object.entries(byTag).map(([tag, target]) => [tag, targets.indexOf(target)]));
    return this.#createGroup({
      type: EdgeGroupType.switchCase,
      targets,
      cases: [...indexes].map(([tag, target]) => ({ target, condition: `${key} = ${JSON.stringify(tag)}` })),
      selectors: [
        {
          decider: { deciderKind: 'switch', deciderName: key },
          apply: (message) => indexes.get(String((message as Record<string, unknown> | null)?.[key])),
          toTargets: (index) => (index === undefined ? [] : [index as number]),
        },
      ],
    });
  }

  case(test: AnyTest, target: unknown): EdgeGroup {
    return this.#createCases([createBranch(test, target)]);
  }

  select(byName: Record<string, unknown>, selector: (message: unknown) => MaybePromise<readonly string[]>): EdgeGroup {
    checkOption('select', 'targets', byName, TARGETS_RULE);
    checkOption('select', 'selector', selector, FUNCTION_RULE);
    const indexes = new Map(Object.keys(byName).map((name, index) => [name, index]));
    return this.#createGroup({
      type: EdgeGroupType.fanOut,
      targets: Object.values(byName),
      selectorName: getFunctionName(selector),
      selectors: [
        {
          decider: toDecider('selector', selector),
          apply: selector,
          toTargets: (names) => toTargetIndexes(indexes, names),
        },
      ],
    });
  }

  #createCases(branches: readonly Branch[]): EdgeGroup {
    const targets = [...new Set(branches.map(({ target }) => target))];
    const cases = branches.map(({ test, target }): SwitchCase => {
      return { target: targets.indexOf(target), ...(test && { condition: getFunctionName(test) }) };
    });
    const selectors = branches.map(({ test }, index): TargetSelector => {
      const selected = [cases[index]!.target];
      const decider = test ? toDecider('case', test) : { deciderKind: 'otherwise' as const };
      return { decider, apply: test ?? (() => true), toTargets: (isMatch) => (isMatch ? selected : undefined) };
    });
    const group = this.#createGroup({
      type: EdgeGroupType.switchCase,
      targets,
      cases,
      selectors: [...selectors, NO_CASE],
    });
    if (!branches.at(-1)?.test) return group;
    return Object.assign(group, {
      case: (test: AnyTest, target: unknown) => this.#createCases([...branches, createBranch(test, target)]),
      otherwise: (target: unknown) => this.#createCases([...branches, { test: undefined, target }]),
    });
  }

  #createGroup(spec: Omit<EdgeSpec, 'sources' | 'stages'>): EdgeGroup {
    const conditions = this.#stages.filter(({ kind }) => kind === 'when');
    const stages = this.#stages.map((stage) => {
      const deciderIndex = conditions.length > 1 ? conditions.indexOf(stage) : -1;
      return deciderIndex < 0 ? stage : { ...stage, decider: { ...stage.decider, deciderIndex } };
    });
    return { '~edges': { ...spec, sources: [this.#source], stages } };
  }
}

function createBranch(test: AnyTest, target: unknown): Branch {
  checkOption('case', 'condition', test, FUNCTION_RULE);
  return { test, target };
}

function toDecider(deciderKind: Decider['deciderKind'], apply: AnyTest): Decider {
  return { deciderKind, deciderName: apply.name || undefined };
}

function toTargetIndexes(indexes: ReadonlyMap<string, number>, names: unknown): number[] {
  const listTargets = (): string => quoteIds([...indexes.keys()]);
  if (!Array.isArray(names))
    throw new SpanloomError('unknown_target', `A selector must return an array of ${listTargets()}.`);
  return names.map((name: string) => {
    const index = indexes.get(name);
    if (index !== undefined) return index;
    const message = `A selector returned "${name}", which is not one of its targets. Expected one of ${listTargets()}.`;
    throw new SpanloomError('unknown_target', message, { quotesData: true });
  });
}
