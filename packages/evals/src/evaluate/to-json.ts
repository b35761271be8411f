import { inspect } from 'node:util';

/** Returns a copy of `value` that `JSON.stringify` keeps as it is. A value that has no JSON form becomes its description. */
export function toJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value, replaceValue) ?? 'null');
  } catch {
    return inspect(value);
  }
}

function replaceValue(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}
