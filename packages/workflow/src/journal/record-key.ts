/** The name of a journal record, typed with its value. At run time it is a plain string. */
export type RecordKey<Value> = string & { readonly '~value': (value: Value) => Value };

/** Records whose names share a prefix. Call it with the rest of a name to get that record's key. */
export interface RecordFamily<Value> {
  (suffix: string | number): RecordKey<Value>;
  readonly prefix: string;
}

/** Declares a journal record. `name` is stored, so it must never change. */
export function defineRecordKey<Value>(name: string): RecordKey<Value> {
  return name as RecordKey<Value>;
}

export function defineRecordFamily<Value>(prefix: string): RecordFamily<Value> {
  return Object.assign((suffix: string | number) => defineRecordKey<Value>(prefix + suffix), { prefix });
}

/** The key of a value that a journal node holds in memory only. */
export type LocalKey<Value> = symbol & { readonly '~value': (value: Value) => Value };

/** The symbol is registered, so that two installed copies of this package share the value. */
export function defineLocalKey<Value>(name: string): LocalKey<Value> {
  return Symbol.for(`spanloom.${name}`) as LocalKey<Value>;
}

/** The stored keys of all records at or below the node at `path` start with this. A key is a JSON array of names. */
export function getStoredKeyPrefix(path: readonly string[]): string {
  return `[${path.map((name) => `${JSON.stringify(name)},`).join('')}`;
}
