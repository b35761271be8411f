import type { Attributes, Destination } from '@spanloom/sink';

interface Resource {
  readonly attributes: Attributes;
  readonly asyncAttributesPending?: boolean;
}

/** Creates a function that returns a destination's copy of a resource. It caches, because encoders group by identity. */
export function createResourceAdapter({ resourceAttributes, adaptKeys }: Partial<Destination>): <T>(resource: T) => T {
  if (!resourceAttributes && !adaptKeys) return (resource) => resource;
  const addedEntries = Object.entries(resourceAttributes ?? {}).filter(([, value]) => value !== undefined);
  const copies = new WeakMap<Resource, unknown>();
  return <T>(resource: T): T => {
    const original = resource as Resource;
    if (copies.has(original)) return copies.get(original) as T;
    const merged = { ...original.attributes, ...Object.fromEntries(addedEntries) };
    const attributes = adaptKeys ? adaptKeys(merged) : merged;
    const copy = Object.create(original, {
      attributes: { value: attributes },
      getRawAttributes: { value: () => Object.entries(attributes) },
    }) as T;
    if (!original.asyncAttributesPending) copies.set(original, copy);
    return copy;
  };
}
