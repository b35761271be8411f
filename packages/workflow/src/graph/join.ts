import { EdgeGroupType } from '@spanloom/semconv';
import type { AnyExecutor, InputOf, OutputOf } from './executor.ts';
import type { Payload } from '../common/messages.ts';
import type { EdgeGroup } from './edge-group.ts';
import type { AssertAssignable } from './assignability.ts';

/** A join source that may be skipped. `optional` creates it. */
export interface Optional<Source extends AnyExecutor = AnyExecutor> {
  readonly '~optional': Source;
}

type Sources = Readonly<Record<string, AnyExecutor | Optional>>;

type Joined<S extends Sources> = {
  [Key in keyof S as S[Key] extends Optional ? never : Key]: Payload<OutputOf<Extract<S[Key], AnyExecutor>>>;
} & {
  [Key in keyof S as S[Key] extends Optional ? Key : never]?: Payload<OutputOf<Extract<S[Key], Optional>['~optional']>>;
} extends infer Parts
  ? { [Key in keyof Parts]: Parts[Key] }
  : never;

type KeysOfAny<T> = T extends unknown ? keyof T : never;

/** Rejects a key that the target lacks: it is probably a misspelled optional key, which would never arrive. */
type HasEveryKey<S, Input> = unknown extends Input
  ? unknown
  : [KeysOfAny<Input>] extends [never]
    ? unknown
    : [Exclude<keyof S & string, KeysOfAny<Input>>] extends [never]
      ? unknown
      : { readonly 'lacks the key': Exclude<keyof S & string, KeysOfAny<Input>> };

/** The result of `join`. */
export interface JoinBuilder<S extends Sources> {
  /** Sets the executor that receives the joined record. */
  to<Target extends AnyExecutor>(
    target: Target & AssertAssignable<Joined<S>, Target> & HasEveryKey<S, InputOf<Target>>,
  ): EdgeGroup;
}

/** Marks a source that a join can fire without, when its branch is skipped. */
export function optional<Source extends AnyExecutor>(source: Source): Optional<Source> {
  return { '~optional': source };
}

/** Waits until every source has sent or no longer can, then sends their messages as one record. */
export function join<S extends Sources>(sources: S): JoinBuilder<S> {
  const unwrapped = Object.entries(sources).map(([key, source]) => {
    const inner = (source as Partial<Optional> | undefined)?.['~optional'];
    return { key, optional: inner !== undefined, source: inner ?? source };
  });
  return {
    to: (target) => ({
      '~edges': {
        type: EdgeGroupType.fanIn,
        sources: unwrapped.map(({ source }) => source),
        targets: [target],
        stages: [],
        joinInputs: unwrapped.map(({ key, optional }) => ({ key, optional })),
      },
    }),
  };
}
