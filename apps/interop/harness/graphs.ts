import {
  executor,
  from,
  join,
  sendTo,
  workflow,
  type AnyExecutor,
  type EdgeGroup,
  type Workflow,
} from '@spanloom/workflow';
import { z } from 'zod';

const addOne = (number: number): number => number + 1;
const identity = (message: unknown): unknown => message;
const isLarge = (number: number): boolean => number > 3;
const isSmall = (number: number): boolean => number <= 3;
function throwTypeError(_: number): boolean {
  throw new TypeError('broken');
}

const [a, b, c] = [executor('a', addOne), executor('b', addOne), executor('c', addOne)];
const [x, y] = [executor('x', identity), executor('y', identity)];
const addressing = executor('a', (number: number) => sendTo(y, number));
const either = executor('a', (number: number): number | string => number);
const text = executor('text', identity, { input: z.string() });
const broken = executor('broken', throwTypeError);
const inner = workflow('inner', { start: b, edges: [from(b).to(y)], output: y });

function createGraph(
  id: string,
  output: AnyExecutor,
  edges: EdgeGroup[],
  start: AnyExecutor = a,
): Workflow<number, unknown> {
  return workflow(id, { name: id, start: start as typeof a, edges, output });
}

/** The graphs of python/agent_framework_graphs.py. Each takes the number 1. */
export const graphs: readonly Workflow<number, unknown>[] = [
  createGraph('chain', x, [from(a).to(b), from(b).to(x)]),
  createGraph('diamond', x, [from(a).to(b, c), join({ b, c }).to(x)]),
  createGraph('condition', y, [from(a).when(isLarge).to(x), from(a).when(isSmall).to(y)]),
  createGraph('switch', y, [from(a).case(isLarge, x).otherwise(y)]),
  createGraph('select', y, [from(a).select({ x, y }, () => ['y'])]),
  createGraph('loop', x, [from(a).to(b), from(b).when(isSmall).to(a), from(b).when(isLarge).to(x)]),
  createGraph('addressed', y, [from(addressing).to(x), from(addressing).to(y)], addressing),
  createGraph('mismatch', y, [from(either).to(text), from(either).to(y)], either),
  createGraph('failure', x, [from(a).to(broken), from(broken).to(x)]),
  createGraph('throwing', x, [from(a).when(throwTypeError).to(x)]),
  createGraph('nested', x, [from(a).to(inner), from(inner).to(x)]),
];
