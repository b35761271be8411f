import { TARGET, type Addressed } from '../common/messages.ts';
import type { GraphNodeDefinition } from './graph.ts';
import { createOptionError } from '@spanloom/sink/util';

/** A step that receives `Input` and sends `Output`. `Checked` is `true` if it has an `input` schema. */
export interface Executor<Input, Output, Checked extends boolean = boolean> {
  readonly id: string;
  readonly '~definition': GraphNodeDefinition;
  /** Carries the type parameters. It does not exist at run time. */
  readonly '~types'?: { readonly input: (message: Input) => void; readonly output: Output; readonly checked: Checked };
}

/** The supertype of all executors, workflows and agents. */
export type AnyExecutor = Executor<never, unknown>;

/** The type of message that an executor receives. */
export type InputOf<E extends AnyExecutor> = NonNullable<E['~types']>['input'] extends (message: infer Input) => void
  ? Input
  : never;
/** The type of message that an executor sends. */
export type OutputOf<E extends AnyExecutor> = NonNullable<E['~types']>['output'];
/** Whether an executor has an `input` schema. */
export type CheckedOf<E extends AnyExecutor> = NonNullable<E['~types']>['checked'];

/** Return or yield this to send a message along the edge to `target` only. In a cycle, pass the target's id. */
export function sendTo<Target extends AnyExecutor, Message extends InputOf<Target>>(
  target: Target,
  message: Message,
): Addressed<Message>;
export function sendTo<Message>(targetId: string, message: Message): Addressed<Message>;
export function sendTo(target: AnyExecutor | string, message: unknown): Addressed {
  const byId = typeof target === 'string';
  return { [TARGET]: byId ? target : target.id, message, byId };
}

/** Throws `invalid_option` if `executor` is not one, as happens in plain JavaScript or in an import cycle. */
export function getNodeDefinition(executor: unknown, owner: string, option: string): GraphNodeDefinition {
  const definition = (executor as Partial<AnyExecutor> | null | undefined)?.['~definition'];
  if (!definition) throw createOptionError(owner, option, 'an executor, a workflow or an agent');
  return definition;
}
