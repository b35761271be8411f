// Reads the built declaration files. TypeDoc needs the compiler API of TypeScript 6 or older, so this uses Vite's parser.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'vite';
import { readPackages, SCOPE } from '../../../../scripts/workspace.mjs';

/** One statement that declares a name. A function with overloads has several. */
export interface Declaration {
  module: DeclarationFile;
  /** The statement, with its `export` keyword. */
  statement: any;
  /** The function, class, interface, type alias or variable declaration. */
  node: any;
}

/** The declarations of a name, or the third-party package that it comes from. */
export type Resolution = { declarations: Declaration[] } | { externalPackage: string };

export const packages = readPackages();
const modulesByPath = new Map<string, DeclarationFile>();

export function loadModule(path: string): DeclarationFile {
  return modulesByPath.getOrInsertComputed(path, () => new DeclarationFile(path));
}

/** Returns the declaration file of an entry point, such as `@spanloom/node/sdk`. */
export function loadEntryPoint(specifier: string): DeclarationFile {
  const [name, ...subpath] = specifier.slice(SCOPE.length).split('/');
  const { directory, manifest } = packages.find((candidate) => candidate.name === name)!;
  return loadModule(join(directory, manifest.exports[['.', ...subpath].join('/')].types));
}

export class DeclarationFile {
  readonly path: string;
  readonly #source: string;
  readonly #statements: any[];
  readonly #comments: { start: number; end: number; value: string }[];

  constructor(path: string) {
    this.path = path;
    this.#source = readFileSync(path, 'utf8');
    const { program, comments } = parseSync(path, this.#source);
    this.#statements = program.body;
    this.#comments = comments;
  }

  getText({ start, end }: { start: number; end: number }): string {
    return this.#source.slice(start, end);
  }

  /** Returns the text of the TSDoc comment directly before `node`, or an empty string. */
  getComment(node: { start: number }): string {
    const comment = this.#comments.findLast(({ end }) => end <= node.start);
    if (!comment?.value.startsWith('*') || this.#source.slice(comment.end, node.start).trim()) return '';
    return comment.value.replace(/^ *\* ?/gm, '').trim();
  }

  listExports(): string[] {
    const names = this.#statements.flatMap((statement) => {
      if (statement.type === 'ExportAllDeclaration') return this.#load(statement.source.value)!.listExports();
      if (statement.type !== 'ExportNamedDeclaration') return [];
      if (statement.declaration) return getDeclaredName(statement.declaration);
      return statement.specifiers.map(({ exported }) => exported.name);
    });
    return [...new Set<string>(names)];
  }

  /** Follows imports and re-exports to the declarations of `name`. Returns `undefined` for a global such as `Error`. */
  resolve(name: string): Resolution | undefined {
    const declarations = this.#statements
      .map((statement) => ({ module: this, statement, node: statement.declaration ?? statement }))
      .filter(({ node }) => getDeclaredName(node) === name);
    if (declarations.length > 0) return { declarations };

    for (const { type, source, specifiers = [] } of this.#statements.filter((statement) => statement.source)) {
      const specifier = specifiers.find(({ exported, local }) => (exported ?? local).name === name);
      if (specifier) {
        const originalName = (specifier.imported ?? specifier.local).name;
        return this.#load(source.value)?.resolve(originalName) ?? { externalPackage: source.value };
      }
      if (type === 'ExportAllDeclaration' && this.#load(source.value)!.listExports().includes(name)) {
        return this.#load(source.value)!.resolve(name);
      }
    }
    return undefined;
  }

  #load(specifier: string): DeclarationFile | undefined {
    if (specifier.startsWith(SCOPE)) return loadEntryPoint(specifier);
    if (!specifier.startsWith('.')) return undefined;
    return loadModule(join(dirname(this.path), specifier.replace(/\.[jt]s$/, '.d.ts')));
  }
}

function getDeclaredName(node): string | undefined {
  return (node.declarations?.[0] ?? node).id?.name;
}
