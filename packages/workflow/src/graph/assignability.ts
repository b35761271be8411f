import type { AnyExecutor, CheckedOf, InputOf } from './executor.ts';
import type { Unaddressed } from '../common/messages.ts';

/** No executor has this shape. It puts the two incompatible types into the compiler's error message. */
export interface TypeMismatch<Sent, Accepted> {
  readonly 'is sent': Sent;
  readonly 'but accepts': Accepted;
}

/** `unknown` if `Target` accepts `Message`. `sendTo` has already checked the type of an addressed message. */
export type AssertAssignable<Message, Target> = Target extends AnyExecutor
  ? [Unaddressed<Message>] extends [InputOf<Target>]
    ? unknown
    : [CheckedOf<Target>, true] extends [true, Overlaps<Unaddressed<Message>, InputOf<Target>>]
      ? unknown
      : TypeMismatch<Unaddressed<Message>, InputOf<Target>>
  : never;

/** Includes `true` if some value could have both types. Objects are compared one level deep. */
type Overlaps<A, B> = unknown extends A
  ? true
  : A extends object
    ? B extends object
      ? [ConflictingKeys<A, B>] extends [never]
        ? true
        : false
      : false
    : B extends object
      ? false
      : Intersects<A, B>;

type Intersects<A, B> = [A & B] extends [never] ? false : true;

type ConflictingKeys<A, B> = [A, B] extends [readonly (infer ItemA)[], readonly (infer ItemB)[]]
  ? Intersects<ItemA, ItemB> extends true
    ? never
    : number
  : {
      [Key in keyof B]-?: Key extends keyof A
        ? Intersects<A[Key], B[Key]> extends true
          ? never
          : Key
        : undefined extends B[Key]
          ? never
          : Key;
    }[keyof B];
