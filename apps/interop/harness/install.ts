import { readdirSync, readFileSync } from 'node:fs';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runCommand } from './processes.ts';

export const APP_DIRECTORY: string = join(import.meta.dirname, '..');
export const REPOSITORY_ROOT: string = join(APP_DIRECTORY, '../..');
export const TOOLS_DIRECTORY: string = join(REPOSITORY_ROOT, '.tools/interop');

/** Weave's clickhouse-connect and MLflow's pyarrow have no build for Python 3.15. */
const PYTHON_VERSION = readFileSync(join(REPOSITORY_ROOT, '.python-version'), 'utf8').trim();

/**
 * Returns the program's directory. Calls `install` first, unless it has already succeeded with an equal
 * `specification`.
 */
export async function ensureInstalled(
  name: string,
  specification: unknown,
  install: (directory: string) => Promise<unknown>,
): Promise<string> {
  const directory = join(TOOLS_DIRECTORY, name);
  const stampPath = `${directory}.json`;
  const expectedStamp = JSON.stringify(specification);
  if ((await readFile(stampPath, 'utf8').catch(() => '')) === expectedStamp) return directory;

  process.stderr.write(`Installing ${name} into .tools/interop\n`);
  await Promise.all([rm(stampPath, { force: true }), rm(directory, { recursive: true, force: true })]);
  await mkdir(TOOLS_DIRECTORY, { recursive: true });
  await install(directory);
  await writeFile(stampPath, expectedStamp);
  return directory;
}

/** Returns the `bin` directory of a virtual environment, on the Python version of `.python-version`. */
export async function installFromPypi(name: string, ...requirements: string[]): Promise<string> {
  const environment = await ensureInstalled(name, [PYTHON_VERSION, requirements], async (directory) => {
    const binDirectory = await installFromCondaForge('python', `python=${PYTHON_VERSION}`);
    await runCommand(join(binDirectory, 'python'), ['-m', 'venv', directory]);
    await runCommand(join(directory, 'bin/pip'), ['install', '--no-compile', ...requirements]);
  });
  return join(environment, 'bin');
}

/** Returns the `bin` directory of a conda environment. */
export async function installFromCondaForge(name: string, spec: string): Promise<string> {
  const environment = await ensureInstalled(name, spec, (directory) =>
    runCommand('micromamba', ['create', '-y', '-q', '-p', directory, '--override-channels', '-c', 'conda-forge', spec]),
  );
  return join(environment, 'bin');
}

/** Returns the path of a program that is built from its Go module. */
export async function buildGoModule(name: string, path: string, version: string): Promise<string> {
  const moduleDirectory = await ensureInstalled(name, [path, version], async (cwd) => {
    const options = { cwd, env: { CGO_ENABLED: '0' } };
    await mkdir(cwd);
    await runCommand('go', ['mod', 'init', `${name}-tool`], options);
    await runCommand('go', ['get', '-tool', `${path}@${version}`], options);
    // Disabling optimization makes the build much faster.
    await runCommand('go', ['build', '-gcflags=all=-N -l', '-ldflags=-s -w', '-o', name, path], options);
  });
  return join(moduleDirectory, name);
}

/** All packages except the one for Temporal, whose SDK is large and needs native code. */
export const PACKAGES: string[] = readdirSync(join(REPOSITORY_ROOT, 'packages')).filter((name) => name !== 'temporal');

/** Returns the directory of an npm project that contains the programs of `hosts/` and the current build, packed. */
export async function installApplication(name: string, manifest: object): Promise<string> {
  const installArgs = ['install', '--ignore-scripts', '--no-audit', '--no-fund'];
  const cwd = await ensureInstalled(name, manifest, async (directory) => {
    await mkdir(directory);
    await writeFile(join(directory, 'package.json'), JSON.stringify({ private: true, ...manifest }));
    await runCommand('npm', installArgs, { cwd: directory });
  });
  const sources = PACKAGES.map((packageName) => join(REPOSITORY_ROOT, 'packages', packageName));
  const packed = await runCommand('npm', ['pack', '--ignore-scripts', '--silent', ...sources], { cwd });
  const tarballs = packed.stdout.trim().split('\n');
  await runCommand('npm', [...installArgs, '--no-save', '--prefer-offline', ...tarballs.map((file) => `./${file}`)], {
    cwd,
  });
  await cp(join(APP_DIRECTORY, 'hosts'), cwd, { recursive: true });
  return cwd;
}
