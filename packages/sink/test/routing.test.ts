import { describeSkip, formatNames, type RoutingFacts } from '@spanloom/sink/routing';
import { expect, test } from 'vitest';

test.each<[RoutingFacts, string | undefined]>([
  [{ deciderKind: 'condition' }, 'the condition was false'],
  [{ deciderKind: 'condition', deciderIndex: 1 }, 'condition 2 was false'],
  [{ deciderKind: 'condition', deciderName: 'isPaid', addressedTo: 'b' }, 'the condition "isPaid" was false'],
  [{ deciderKind: 'condition', deciderName: 'isPaid', addressedTo: 'c' }, 'the message was addressed to "c"'],
  [{ deciderKind: 'selector', deciderName: 'pick' }, 'the selector "pick" chose nothing'],
  [{ deciderKind: 'selector', selected: ['c', 'd'] }, 'the selector chose "c" and "d", not "b"'],
  [{ deciderKind: 'selector', selected: ['b'] }, undefined],
  [{ deciderKind: 'switch', deciderName: 'kind', selected: ['c'] }, 'the switch on "kind" chose "c", not "b"'],
  [{ deciderKind: 'case' }, 'the switch chose nothing, because no case matched'],
  [{ deciderKind: 'otherwise', selected: ['c'] }, 'the switch chose "c", not "b", because no case matched'],
  [
    { deciderKind: 'case', deciderName: 'isOld', selected: ['c'], rejected: ['c'] },
    'the switch chose "c", not "b", because the case "isOld" matched first',
  ],
  [{ deciderKind: 'case', selected: ['b'], rejected: ['b'] }, 'the message was invalid against its input schema'],
  [{ deciderKind: 'map', deciderName: 'parse', hasThrown: true }, 'the map "parse" threw an error'],
  [{ hasThrown: true }, 'a condition, selector or map threw an error'],
  [{}, undefined],
])('describes %j', (facts, expected) => {
  expect(describeSkip(facts, 'b')).toBe(expected);
});

test('names the edge if the source is given', () => {
  const options = { source: 'a', quote: (name: string) => `<${name}>` };
  expect(describeSkip({ deciderKind: 'condition', deciderName: 'isSpam' }, 'b', options)).toBe(
    'the condition <isSpam> on the edge from <a> to <b> was false',
  );
  expect(describeSkip({ deciderKind: 'selector' }, 'b', options)).toBe('the selector after <a> chose nothing');
});

test('counts the names after the fourth', () => {
  expect(formatNames(['a', 'b', 'c', 'd', 'e', 'f'])).toBe('"a", "b", "c", "d" and 2 more');
});
