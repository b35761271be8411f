import { Attr } from '@spanloom/semconv';
import type { Attributes, AttributeValue } from '@spanloom/sink';

const STANDARD_KEYS: ReadonlySet<string> = new Set(Object.values(Attr));
const KEY_READ_BY_WEAVE =
  /^(?:(?:input|output)\.value|wandb\.(?:entity|project|thread_id|is_turn)|weave\.span\.kind|service\.name)$/;

/**
 * Weave expands dotted keys into a tree, and rejects a span that has both `a.b` and `a.b.c`. Here `a.b` becomes
 * `a.b_value`, unless Weave reads it: then `a.b.c` becomes `a.b_c`. No value is lost.
 */
export function renameConflictingKeys(attributes: Attributes): Attributes {
  const keys = Object.keys(attributes);
  if (keys.every((key) => attributes[key] !== undefined) && checkConflictCache(keys)) return attributes;

  const entries = Object.entries(attributes).filter(
    (entry): entry is [string, AttributeValue] => entry[1] !== undefined,
  );
  const prefixes = new Set(entries.flatMap(([key]) => getPrefixes(key)));
  if (!entries.some(([key]) => prefixes.has(key))) return Object.fromEntries(entries);

  // A key that is inserted earlier keeps its name.
  const getRank = (key: string): number =>
    STANDARD_KEYS.has(key) || KEY_READ_BY_WEAVE.test(key) ? 0 : prefixes.has(key) ? 2 : 1;
  const leaves = new Map<string, AttributeValue>();
  const branches = new Set<string>();
  for (const [key, value] of entries.toSorted(([a], [b]) => getRank(a) - getRank(b))) {
    let name = key.split('.').reduce((path, segment) => path + (leaves.has(path) ? '_' : '.') + segment);
    while (branches.has(name) || leaves.has(name)) name += '_value';
    leaves.set(name, value);
    for (const prefix of getPrefixes(name)) branches.add(prefix);
  }
  return Object.fromEntries(leaves);
}

const MAX_CACHED_KEYS = 4096;

/** Keys of which none is a prefix of another. Spans repeat the same few keys, so most skip the search for conflicts. */
const conflictFreeKeys = { leaves: new Set<string>(), branches: new Set<string>() };

/** True if all `keys` are cached as free of conflicts. Otherwise caches those that are, for the next call. */
function checkConflictCache(keys: readonly string[]): boolean {
  if (keys.every((key) => conflictFreeKeys.leaves.has(key))) return true;
  if (conflictFreeKeys.leaves.size < MAX_CACHED_KEYS) for (const key of keys) cacheKey(key);
  return false;
}

function cacheKey(key: string): void {
  const prefixes = getPrefixes(key);
  if (conflictFreeKeys.branches.has(key) || prefixes.some((prefix) => conflictFreeKeys.leaves.has(prefix))) return;
  conflictFreeKeys.leaves.add(key);
  for (const prefix of prefixes) conflictFreeKeys.branches.add(prefix);
}

function getPrefixes(key: string): string[] {
  const prefixes: string[] = [];
  for (let dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) prefixes.push(key.slice(0, dot));
  return prefixes;
}
