// Bundles a package's modules into one file for each of its exports, since Node spends most of an import opening files.
import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { defineConfig, type Plugin } from 'rolldown';

const { exports, inlinedDependencies = [] } = JSON.parse(readFileSync('package.json', 'utf8')) as {
  exports: Record<string, { default: string }>;
  /** The development dependencies whose used modules are copied into the bundle. */
  inlinedDependencies?: string[];
};
const entryNames = Object.values(exports).map((entry) => entry.default.slice('./dist/'.length, -'.js'.length));

/**
 * Rewrites one call in the inlined OTLP encoder, with no change to its output. `str.charCodeAt` becomes megamorphic after
 * four V8 string representations (concatenated, sliced, two-byte...), and the encoder then takes twice as long.
 */
const monomorphicCharCodeAt: Plugin = {
  name: 'monomorphic-char-code-at',
  transform: {
    filter: { id: /otlp-transformer.*protobuf-writer\.mjs$/ },
    handler(code, id) {
      const call = 'str.charCodeAt(i)';
      if (!code.includes(call)) this.error(`${id} no longer contains ${call}. Update or remove this plugin.`);
      return code.replace(call, 'String.prototype.charCodeAt.call(str, i)');
    },
  },
};

export default defineConfig({
  input: Object.fromEntries(entryNames.map((name) => [name, `src/${name}.ts`])),
  platform: 'node',
  external: (id) => !/^(?:[.#]|src\/)/.test(id) && !isAbsolute(id) && !inlinedDependencies.includes(id),
  plugins: [monomorphicCharCodeAt],
  logLevel: 'warn',
  output: { dir: 'dist', chunkFileNames: 'shared/[name].js', minifyInternalExports: false },
});
