// Reads the workspace's packages for the other scripts.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const SCOPE = '@spanloom/';
export const REPOSITORY_ROOT = dirname(import.meta.dirname);

/** The published packages, each with its `name` without the scope, its `directory` and its `manifest`. */
export function readPackages(checkout = REPOSITORY_ROOT) {
  return globSync('packages/*/package.json', { cwd: checkout })
    .sort()
    .map((path) => {
      const manifest = JSON.parse(readFileSync(join(checkout, path), 'utf8'));
      return { name: manifest.name.slice(SCOPE.length), directory: join(checkout, dirname(path)), manifest };
    });
}
