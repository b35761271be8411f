// Packs the built packages, and prints the arguments for `npm install` or `pnpm add`. See docs/install.md.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { readPackages, SCOPE } from './workspace.mjs';

const USAGE = `Usage: scripts/run pack [--git] [--to DIR] [PACKAGE...]

Packs each PACKAGE (all by default) with the Spanloom packages that it needs, and prints what to install.

  --git     create a git repository with a tag for each package, in place of tarballs
  --to DIR  the output directory (default: spanloom-packages)`;

const runCommand = (command, args, options) => execFileSync(command, args, { encoding: 'utf8', ...options }).trim();

/** Returns the named packages and their Spanloom peers, which an install would otherwise look up in the registry. */
function selectWithPeers(names, packages) {
  const selectedNames = new Set(names.map((name) => name.replace(SCOPE, '')));
  for (const name of selectedNames) {
    const found = packages.find((candidate) => candidate.name === name);
    if (!found)
      throw new Error(
        `There is no package "${name}". Choose from ${packages.map((candidate) => candidate.name).join(', ')}.`,
      );
    const { peerDependencies = {}, peerDependenciesMeta = {} } = found.manifest;
    for (const peer of Object.keys(peerDependencies)) {
      if (peer.startsWith(SCOPE) && !peerDependenciesMeta[peer]?.optional) selectedNames.add(peer.slice(SCOPE.length));
    }
  }
  return packages.filter(({ name }) => selectedNames.size === 0 || selectedNames.has(name));
}

function packTarball({ name, directory, manifest }, outputDirectory) {
  const file = join(outputDirectory, `spanloom-${name}-${manifest.version}.tgz`);
  runCommand('pnpm', ['pack', '--out', file], { cwd: directory });
  return file;
}

/** npm cannot install a subdirectory of a repository, so each package gets a tag with its packed files at the root. */
function packGitTag(workspacePackage, repository) {
  const tempDirectory = mkdtempSync(join(tmpdir(), 'spanloom-pack-'));
  try {
    runCommand('tar', ['-xzf', packTarball(workspacePackage, tempDirectory), '-C', tempDirectory]);
    const cwd = join(tempDirectory, 'package');
    // A client that finds a build script in a git dependency installs its dev dependencies and runs it.
    const manifest = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
    const builtManifest = { ...manifest, scripts: undefined, devDependencies: undefined };
    writeFileSync(join(cwd, 'package.json'), `${JSON.stringify(builtManifest, null, 2)}\n`);

    const env = {
      ...process.env,
      GIT_DIR: repository,
      GIT_WORK_TREE: cwd,
      GIT_INDEX_FILE: join(tempDirectory, 'index'),
    };
    const runGit = (...args) =>
      runCommand('git', ['-c', 'user.name=Spanloom', '-c', 'user.email=', ...args], { cwd, env });
    const tag = `${workspacePackage.name}-v${manifest.version}`;
    runGit('add', '--all', '--force');
    const tree = runGit('write-tree');
    const [previousCommit, previousTree] = runGit(
      'for-each-ref',
      '--format=%(objectname) %(tree)',
      `refs/tags/${tag}`,
    ).split(' ');
    if (tree !== previousTree) {
      // The earlier commit stays reachable, since a lockfile may name it.
      const commit = runGit(
        'commit-tree',
        tree,
        ...(previousCommit ? ['-p', previousCommit] : []),
        '-m',
        `Pack ${tag}`,
      );
      runGit('update-ref', `refs/tags/${tag}`, commit);
      runGit('update-ref', `refs/heads/${workspacePackage.name}`, commit);
    }
    return `git+${pathToFileURL(repository).href}#${tag}`;
  } finally {
    rmSync(tempDirectory, { recursive: true, force: true });
  }
}

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      git: { type: 'boolean' },
      to: { type: 'string', default: 'spanloom-packages' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return USAGE;
  const packages = selectWithPeers(positionals, readPackages());
  const workingDirectory = process.env.INIT_CWD ?? process.cwd();
  const outputDirectory = resolve(workingDirectory, values.to);
  mkdirSync(outputDirectory, { recursive: true });
  // Without the leading dot, npm takes `directory/file` for a GitHub repository.
  if (!values.git)
    return packages
      .map((workspacePackage) => `./${relative(workingDirectory, packTarball(workspacePackage, outputDirectory))}`)
      .join('\n');
  const repository = join(outputDirectory, 'spanloom.git');
  runCommand('git', ['init', '--bare', '--quiet', '--initial-branch', packages[0].name, repository]);
  return packages.map((workspacePackage) => packGitTag(workspacePackage, repository)).join('\n');
}

try {
  console.log(main());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
