import type { Attributes } from '@spanloom/sink';

/** Copies `attributes` without the properties whose getters throw, so that an invalid attribute cannot fail the run. */
export function copyReadableAttributes(attributes: Attributes | undefined): Attributes {
  const copy: Record<string, Attributes[string]> = {};
  for (const key in attributes) {
    try {
      copy[key] = attributes[key];
    } catch {
      continue;
    }
  }
  return copy;
}

/** Converts attributes or a span ref to plain JSON, so that a telemetry value cannot make a run unsavable. */
export function toPlainJson<T extends object>(value: T | undefined): T | undefined {
  try {
    const readable = value && copyReadableAttributes(value as Attributes);
    return readable && JSON.parse(JSON.stringify(readable, (_, item) => (typeof item === 'bigint' ? `${item}` : item)));
  } catch {
    return undefined;
  }
}
