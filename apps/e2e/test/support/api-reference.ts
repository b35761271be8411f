// Renders the pages of docs/api from the packages' declarations and TSDoc comments.
import { join } from 'node:path';
import { loadEntryPoint, packages, type Declaration, type DeclarationFile } from './declarations.ts';

/** The subpaths that applications may import. All others are internal to Spanloom's packages. */
const PUBLIC_SUBPATHS = ['.', './sdk'];
/** The maximum length of a constant's type. A longer one is a table of names, which the guides list. */
const MAX_CONSTANT_TYPE_LENGTH = 400;
const SECTION_TITLES = {
  TSDeclareFunction: 'Functions and constants',
  VariableDeclaration: 'Functions and constants',
  ClassDeclaration: 'Classes',
  TSInterfaceDeclaration: 'Types',
  TSTypeAliasDeclaration: 'Types',
};
const TAG_LABELS = { '@throws': 'Throws', '@returns': 'Returns' };

/** Internal fields, brands, and the fields that only discriminate a union. */
const HIDDEN_MEMBER = /^'~|^\[(?!Symbol\.)\w+\]|^\w+\?: undefined$/;

interface Signature {
  module: DeclarationFile;
  code: string;
  comment: string;
}

const compareNames = (left: string, right: string) => left.localeCompare(right, 'en');
const formatCode = (code: string) => `\`\`\`ts fragment\n${code}\n\`\`\``;
const getPublicEntryPoints = ({ manifest }): string[] =>
  PUBLIC_SUBPATHS.filter((subpath) => manifest.exports[subpath]).map((subpath) => join(manifest.name, subpath));

export function listPublicExports(workspacePackage) {
  return getPublicEntryPoints(workspacePackage).flatMap((entryPoint) => {
    const module = loadEntryPoint(entryPoint);
    return module
      .listExports()
      .sort(compareNames)
      .map((name) => ({ entryPoint, name, ...module.resolve(name)! }));
  });
}

const publicNodes = new Set(
  packages.flatMap(listPublicExports).flatMap(({ declarations = [] }: any) => declarations.map(({ node }) => node)),
);

/** Returns the package that declares a name, if that package exports it publicly. Its page describes the name. */
function findDocumentingPackage(name: string, { module }: Declaration) {
  const owner = packages.find(({ directory }) => module.path.startsWith(join(directory, 'dist/')));
  return loadEntryPoint(owner.manifest.name).listExports().includes(name) ? owner : undefined;
}

function formatComment(comment: string): string {
  return comment
    .replace(/\{@link ([^}]+)\}/g, '`$1`')
    .replace(/^@example\s+([^]*?)(?=\n@|$(?![^]))/gm, (_, code) => `\n${formatCode(code.trim())}\n`)
    .replace(/^@param (\S+) (?:- )?/gm, '\n- `$1`: ')
    .replace(/^@\w+/gm, (tag) => `\n${TAG_LABELS[tag] ?? tag}`)
    .replace(/\n{3,}/g, '\n\n');
}

/** Removes the keywords and comments that a reader of a signature does not need. */
function simplifyCode(code: string): string {
  return code
    .replace(/\/\*\*[^]*?\*\/\s*/g, '')
    .replace(/\b(?:declare|readonly) /g, '')
    .replace(/import\(['"][^)]+\)\./g, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/;(?= \}|$)/g, '')
    .replace(/^(\w+\?: .*) \| undefined$/, '$1')
    .replace(/(\w\?: [\w<>[\]]+) \| undefined/g, '$1');
}

/** Returns the declaration of `name` as `module` sees it, if Spanloom declares it and no entry point exports it. */
function findUnexportedDeclaration(name: string, module: DeclarationFile): Declaration | undefined {
  const [declaration] = (module.resolve(name) as any)?.declarations ?? [];
  return declaration && !publicNodes.has(declaration.node) ? declaration : undefined;
}

/** Returns the bases and public members of a class or an interface. A base that is not exported is merged into them. */
function flattenType({ module, node }: Declaration): { bases: Signature[]; members: Signature[] } {
  const toSignature = (part) => ({
    module,
    code: simplifyCode(module.getText(part)),
    comment: module.getComment(part),
  });
  const bases: Signature[] = [];
  const members = (node.body?.body ?? [])
    .filter(({ key, accessibility }) => key?.type !== 'PrivateIdentifier' && accessibility !== 'private')
    .map(toSignature)
    .filter(({ code }) => !HIDDEN_MEMBER.test(code) && !(node.superClass && code === 'name: string'));
  for (const base of node.extends ?? []) {
    const unexportedBase = findUnexportedDeclaration(base.expression.name, module);
    if (unexportedBase?.node.body) {
      const inherited = flattenType(unexportedBase);
      bases.push(...inherited.bases);
      members.push(...inherited.members);
    } else bases.push(toSignature(base));
  }
  return { bases, members };
}

export const listMembers = (declaration: Declaration) => flattenType(declaration).members;

function formatSignature(declaration: Declaration): string {
  const { module, node } = declaration;
  const end = node.extends ? (node.typeParameters ?? node.id).end : (node.body?.start ?? node.end);
  const code = simplifyCode(module.getText({ start: node.start, end }).trim());
  if (node.type === 'VariableDeclaration' && code.length > MAX_CONSTANT_TYPE_LENGTH)
    return code.replace(/\{.*/, '{ … }');
  const bases = flattenType(declaration).bases.map((base) => base.code);
  return bases.length > 0 ? `${code} extends ${bases.join(', ')}` : code;
}

function renderMemberTable(declaration: Declaration): string {
  const formatCell = (text) => text.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ');
  const rows = listMembers(declaration).map(({ code, comment }) => {
    const delimiter = code.includes('`') ? '``' : '`';
    return `| ${delimiter}${formatCell(code)}${delimiter} | ${formatCell(formatComment(comment))} |`;
  });
  return rows.length > 0 ? ['| Member | Description |', '|---|---|', ...rows].join('\n') : '';
}

/** Renders one name. A function's overloads share a code block. */
function renderEntry(name: string, declarations: Declaration[]): string[] {
  const signature = declarations.map(formatSignature).join('\n');
  return [
    `### ${name}`,
    signature === `interface ${name}` ? '' : formatCode(signature),
    ...declarations.map(({ module, statement }) => formatComment(module.getComment(statement))),
    ...declarations.map(renderMemberTable),
  ];
}

/** Returns the unexported types that the signatures of `declarations` refer to, except those that only serve inference. */
function findSupportingTypes(declarations: Declaration[]): Map<string, Declaration> {
  const signatures = declarations.flatMap((declaration) => [
    { module: declaration.module, code: formatSignature(declaration) },
    ...listMembers(declaration),
  ]);
  const entries = signatures.flatMap(({ module, code }) =>
    (code.match(/\b[A-Z]\w*[a-z]\w*/g) ?? []).map((name) => [name, findUnexportedDeclaration(name, module)!] as const),
  );
  const isConditionalType = (declaration) => formatSignature(declaration).includes(' ? ');
  return new Map(
    entries
      .filter(([, declaration]) => declaration && !isConditionalType(declaration))
      .sort(([left], [right]) => compareNames(left, right)),
  );
}

export function renderPackagePage(workspacePackage): string {
  const { manifest } = workspacePackage;
  const sections = new Map<string, string[]>(Object.values(SECTION_TITLES).map((title) => [title, []]));
  const reExports: string[] = [];
  const describedDeclarations: Declaration[] = [];
  for (const entry of listPublicExports(workspacePackage)) {
    const { entryPoint, name } = entry;
    const addReExport = (origin) => reExports.push(`| \`${name}\` | \`${entryPoint}\` | ${origin} |`);
    if ('externalPackage' in entry) {
      addReExport(`\`${entry.externalPackage}\``);
      continue;
    }
    const owner = findDocumentingPackage(name, entry.declarations[0]!);
    if (owner && owner !== workspacePackage) {
      addReExport(`[\`${owner.manifest.name}\`](${owner.name}.md#${name.toLowerCase()})`);
      continue;
    }
    const title = SECTION_TITLES[entry.declarations[0]!.node.type];
    sections.get(title)!.push(...renderEntry(name, entry.declarations));
    describedDeclarations.push(...entry.declarations);
  }
  if (reExports.length > 0) {
    sections.set('Re-exports', [['| Name | Import from | Defined in |', '|---|---|---|', ...reExports].join('\n')]);
  }
  sections.set(
    'Supporting types (not exported)',
    [...findSupportingTypes(describedDeclarations)].flatMap(([name, declaration]) => renderEntry(name, [declaration])),
  );
  return formatPage([
    `# ${manifest.name}`,
    `${manifest.description}. See also the [package's README](../../packages/${workspacePackage.name}/README.md) and the [index](README.md).`,
    ...[...sections].flatMap(([title, blocks]) => (blocks.length > 0 ? [`## ${title}`, ...blocks] : [])),
  ]);
}

export function renderIndexPage(): string {
  const rows = packages.map(({ name, manifest }) => {
    const internalSubpaths = Object.keys(manifest.exports)
      .filter((subpath) => !PUBLIC_SUBPATHS.includes(subpath))
      .map((subpath) => `\`${subpath.slice(1)}\``);
    return `| [\`${manifest.name}\`](${name}.md) | ${manifest.description} | ${internalSubpaths.join(', ')} |`;
  });
  return formatPage([
    '# API reference',
    'Every public export, with its signature and its TSDoc comment. Times are in milliseconds. Signatures omit `readonly`, and the `| undefined` of optional members. The [guides](../README.md) have examples.',
    ['| Package | Purpose | Internal subpaths |', '|---|---|---|', ...rows].join('\n'),
    "Only Spanloom's own packages import the internal subpaths, which may change in any minor version.",
  ]);
}

function formatPage(blocks: string[]): string {
  const notice = '<!-- Generated from TSDoc by `./scripts/run test api-reference -u`. Do not edit. -->';
  return `${[notice, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}
