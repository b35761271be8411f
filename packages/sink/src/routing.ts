// Explains routing decisions, for a result's `why` and for Studio. This subpath is internal, and may change in any minor
// version.

/**
 * The part of an edge group that decided a message's route, or that threw. `case` is a `.case` chain and `otherwise` its
 * default, `switch` is `.switch(key)`, and `map` and `schema` occur only when they throw.
 */
export type DeciderKind = 'condition' | 'map' | 'case' | 'otherwise' | 'switch' | 'selector' | 'schema';

/** What an edge group did with one message. Every value comes from the graph's definition, and none from the message. */
export interface RoutingFacts {
  /** The id of the executor to which the message was addressed. */
  readonly addressedTo?: string | undefined;
  readonly deciderKind?: DeciderKind | undefined;
  /** The name of the decider's function, or the key of a `switch`. Absent for an anonymous function. */
  readonly deciderName?: string | undefined;
  /** The index of the condition among the group's conditions. Absent if the group has only one. */
  readonly deciderIndex?: number | undefined;
  /** The ids of the targets that a switch or selector chose, before the address and the schemas were applied. */
  readonly selected?: readonly string[] | undefined;
  /** The ids of the targets whose input schema rejected the message. */
  readonly rejected?: readonly string[] | undefined;
  /** The decider threw. */
  readonly hasThrown?: boolean | undefined;
}

export interface DescribeSkipOptions {
  /** The id of the sender. If it is given, the clause names the edge, and needs no other context. */
  readonly source?: string | undefined;
  /** Formats a name. Default: double quotes. */
  readonly quote?: ((name: string) => string) | undefined;
}

const MAX_LISTED_NAMES = 4;

const quoteName = (name: string): string => `"${name}"`;

/** Formats names as "a, b and c". Names after the fourth are only counted. */
export function formatNames(names: readonly string[], quote: (name: string) => string = quoteName): string {
  const quoted = names.slice(0, MAX_LISTED_NAMES).map((name) => quote(name));
  if (names.length > MAX_LISTED_NAMES) quoted.push(`${names.length - MAX_LISTED_NAMES} more`);
  return quoted.length > 1 ? `${quoted.slice(0, -1).join(', ')} and ${quoted.at(-1)}` : (quoted[0] ?? '');
}

/**
 * Returns a lower-case clause that says why `target` did not receive a message, such as `the condition "isSpam" was
 * false`. Returns `undefined` if `facts` hold no cause for `target`.
 */
export function describeSkip(
  facts: RoutingFacts,
  target: string,
  { source, quote = quoteName }: DescribeSkipOptions = {},
): string | undefined {
  const { addressedTo, deciderKind, deciderName, deciderIndex, selected = [], rejected, hasThrown } = facts;
  const ifLocated = (format: (quotedSource: string) => string): string =>
    source === undefined ? '' : format(quote(source));
  const message = `the message${ifLocated((from) => ` from ${from}`)}`;
  const after = ifLocated((from) => ` after ${from}`);
  const name = deciderName === undefined ? '' : ` ${quote(deciderName)}`;
  const conditionNoun = name || deciderIndex === undefined ? `the condition${name}` : `condition ${deciderIndex + 1}`;
  const condition = conditionNoun + ifLocated((from) => ` on the edge from ${from} to ${quote(target)}`);

  if (addressedTo !== undefined && addressedTo !== target) return `${message} was addressed to ${quote(addressedTo)}`;
  if (hasThrown) {
    if (deciderKind === 'condition') return `${condition} threw an error`;
    if (deciderKind === 'schema') return `an input schema${after} threw an error`;
    return `${deciderKind ? `the ${deciderKind}${name}` : 'a condition, selector or map'}${after} threw an error`;
  }
  if (rejected?.includes(target)) {
    return source === undefined
      ? `${message} was invalid against its input schema`
      : `${message} is not valid against the input schema of ${quote(target)}`;
  }
  if (selected.includes(target)) return undefined;

  const choice = selected.length > 0 ? `chose ${formatNames(selected, quote)}, not ${quote(target)}` : 'chose nothing';
  switch (deciderKind) {
    case 'condition':
      return `${condition} was false`;
    case 'selector':
      return `the selector${name}${after} ${choice}`;
    case 'switch':
      return `the switch${name && ` on${name}`}${after} ${choice}`;
    case 'otherwise':
      return `the switch${after} ${choice}, because no case matched`;
    case 'case':
      if (selected.length === 0) return `the switch${after} ${choice}, because no case matched`;
      return `the switch${after} ${choice}, because ${name ? `the case${name}` : 'that case'} matched first`;
    default:
      return undefined;
  }
}
