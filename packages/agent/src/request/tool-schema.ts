import type { JsonSchema } from '../messages/json-schema.ts';
import { toWellFormed } from '../messages/well-formed.ts';

/** Returns the variants of a union of objects, with nested unions expanded, or `undefined` for any other schema. */
function listObjectVariants(schema: JsonSchema, root: JsonSchema = schema): JsonSchema[] | undefined {
  const variants = (schema.anyOf ?? schema.oneOf ?? schema.allOf) as JsonSchema[] | undefined;
  if (!Array.isArray(variants)) return undefined;
  const expanded = variants
    .map((variant) => resolveReference(variant, root))
    .flatMap((variant) => listObjectVariants(variant, root) ?? [variant]);
  return expanded.every(({ type = 'object' }) => type === 'object') ? expanded : undefined;
}

function resolveReference(schema: JsonSchema, root: JsonSchema): JsonSchema {
  const [, group, name] = /^#\/(definitions|\$defs)\/([^/]+)$/.exec(String(schema.$ref)) ?? [];
  const target = (root[group!] as Record<string, JsonSchema> | undefined)?.[name!];
  // A reference to a union is left alone, because it may be recursive.
  return target && !(target.anyOf ?? target.oneOf ?? target.allOf) ? target : schema;
}

/** Gives a union of objects the type that its variants share. */
export function addRootType(schema: JsonSchema): JsonSchema {
  return schema.type === undefined && listObjectVariants(schema) ? { type: 'object', ...schema } : schema;
}

/**
 * Returns a tool's input schema as providers accept it: an object, with no union at its root. The properties of a
 * union's variants are merged, and the tool's own schema still validates each call.
 */
export function toDeclaredSchema(source: JsonSchema): JsonSchema {
  const schema = toWellFormed(source);
  const variants = listObjectVariants(schema);
  if (!variants) return schema.type === undefined ? { type: 'object', properties: {}, ...schema } : schema;

  const { anyOf: _anyOf, oneOf: _oneOf, allOf, ...root } = schema;
  const entries = [root, ...variants].flatMap(({ properties }) => Object.entries(properties ?? {}));
  const properties = Array.from(
    Map.groupBy(entries, ([name]) => name),
    ([name, group]) => {
      const distinct = [...new Map(group.map(([, each]) => [JSON.stringify(each), each])).values()];
      return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }] as const;
    },
  );
  const getRequired = ({ required = [] }: JsonSchema): string[] => required as string[];
  const isRequired = (name: string): boolean =>
    getRequired(root).includes(name) ||
    variants[allOf ? 'some' : 'every']((variant) => getRequired(variant).includes(name));
  const required = properties.map(([name]) => name).filter(isRequired);
  return { ...root, type: 'object', properties: Object.fromEntries(properties), required };
}
