const MAX_ISSUES_SHOWN = 10;

/** An issue of a Standard Schema. */
interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** Formats a schema's issues as `path: message` pairs. The messages may quote the value, so the result is content. */
export function formatIssues(issues: readonly SchemaIssue[]): string {
  const lines = issues.slice(0, MAX_ISSUES_SHOWN).map(({ path, message }) => {
    const keys = (path ?? []).map((segment) => String(typeof segment === 'object' ? segment.key : segment));
    return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
  });
  if (issues.length > lines.length) lines.push(`and ${issues.length - lines.length} more`);
  return lines.join('; ');
}

/** Strict deep equality, as `util.isDeepStrictEqual` defines it. It loads that module on first use, to keep imports fast. */
export function isDeepEqual(a: unknown, b: unknown): boolean {
  return Object.is(a, b) || process.getBuiltinModule('node:util').isDeepStrictEqual(a, b);
}

/** Returns the `content` of a span with one attribute. V8 defines a function under a literal's computed key far more slowly. */
export function createContent(key: string, getValue: () => unknown): Record<string, () => unknown> {
  const content: Record<string, () => unknown> = {};
  content[key] = getValue;
  return content;
}
