// Checks that each package imports only what its layer allows, and that no files or directories of a package or an app
// form an import cycle. Type imports count. An optional argument names another checkout.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { parseSync, Visitor } from 'vite';
import { findCycles } from './import-cycles.mjs';
import { readPackages, REPOSITORY_ROOT, SCOPE } from './workspace.mjs';

const contracts = ['sink', 'semconv'];
const engine = ['workflow', ...contracts];
const otelApi = '@opentelemetry/api';

/** For each package: the Spanloom packages, by unscoped name, and the restricted frameworks that it may import. */
const MAY_IMPORT = {
  sink: ['semconv'],
  semconv: [],
  redaction: ['sink'],
  workflow: contracts,
  agent: engine,
  'ai-sdk': contracts,
  mcp: ['agent', ...engine, '@modelcontextprotocol/'],
  evals: ['agent', ...engine],
  chat: ['agent', ...engine],
  metrics: [...contracts, otelApi],
  otel: [...contracts, 'redaction', 'metrics', otelApi],
  node: ['otel', ...contracts, 'redaction', 'metrics', '@opentelemetry/'],
  langfuse: contracts,
  weave: contracts,
  datadog: contracts,
  sqlite: engine,
  postgres: engine,
  temporal: [...engine, '@temporalio/'],
  testing: engine,
  studio: [...contracts, '@modelcontextprotocol/'],
};
const SOURCE_FILES = '{src,ui}/**/*.{ts,tsx}';
const RESTRICTED_SCOPES = [SCOPE, '@opentelemetry/', '@temporalio/', '@modelcontextprotocol/'];

function isImportAllowed(name, target) {
  if (!RESTRICTED_SCOPES.some((scope) => target.startsWith(scope))) return !contracts.includes(name);
  return MAY_IMPORT[name].some((rule) =>
    rule.endsWith('/') ? target.startsWith(rule) : [rule, SCOPE + rule].includes(target),
  );
}

function readSpecifiers(file) {
  const { program, errors } = parseSync(file, readFileSync(file, 'utf8'));
  if (errors.length > 0) throw new Error(`${file} does not parse: ${errors[0].message}`);
  const found = [];
  const add = ({ source }) => typeof source?.value === 'string' && found.push(source.value);
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    TSImportType: add,
    ExportNamedDeclaration: add,
    ExportAllDeclaration: add,
  }).visit(program);
  return found;
}

function* findProblems({ name, directory, manifest }) {
  if (!MAY_IMPORT[name]) return yield ['package.json', 'has no row in scripts/check-imports.mjs. Add one.'];
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).concat(
    manifest.inlinedDependencies ?? [],
  );
  for (const target of declared) {
    if (!isImportAllowed(name, target)) yield ['package.json', `depends on ${target}, which ${name} may not use.`];
  }
  for (const target of Object.keys(manifest.dependencies ?? {})) {
    // `node` has its own copy of the API for its SDK, so that it installs beside an application that has a newer one.
    if (target.startsWith(SCOPE) || (target === otelApi && name !== 'node'))
      yield ['package.json', `must take ${target} as a peer.`];
  }
  for (const file of globSync(SOURCE_FILES, { cwd: directory })) {
    // A page is bundled, so its libraries need not be installed with the package.
    const available = file.startsWith('ui') ? Object.keys(manifest.devDependencies) : declared;
    for (const specifier of readSpecifiers(join(directory, file))) {
      if (specifier.startsWith('.')) {
        const inside = resolve(directory, dirname(file), specifier).startsWith(directory + sep);
        if (!inside) yield [file, `imports ${specifier}, outside its package.`];
      } else if (!specifier.startsWith('node:')) {
        const target = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
        if (!isImportAllowed(name, target)) yield [file, `imports ${target}, which ${name} may not use.`];
        else if (!available.includes(target)) yield [file, `imports ${target}, which package.json does not declare.`];
      }
    }
  }
}

function* findCycleProblems(directory) {
  const relativeImports = globSync(SOURCE_FILES, { cwd: directory }).flatMap((file) =>
    readSpecifiers(join(directory, file))
      .filter((specifier) => specifier.startsWith('.'))
      .map((specifier) => [file, join(dirname(file), specifier)]),
  );
  for (const { nodes, imports } of findCycles(relativeImports)) {
    yield [nodes[0], `is in an import cycle: ${nodes.join(' -> ')} (${imports.join('; ')}).`];
  }
}

const checkout = resolve(process.argv[2] ?? REPOSITORY_ROOT);

function reportProblems(directory, problems) {
  for (const [file, problem] of problems) {
    console.error(`${relative(checkout, join(directory, file))} ${problem}`);
    process.exitCode = 1;
  }
}

for (const workspacePackage of readPackages(checkout))
  reportProblems(workspacePackage.directory, findProblems(workspacePackage));
for (const manifestPath of globSync('{packages,apps}/*/package.json', { cwd: checkout })) {
  const directory = join(checkout, dirname(manifestPath));
  reportProblems(directory, findCycleProblems(directory));
}
