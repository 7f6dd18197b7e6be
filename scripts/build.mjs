// Generates the expression parser, then builds the command (one bundle) and the library (modules with types).
import { execSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import peggy from 'peggy';
import { bundledLicences } from './licences.mjs';

const parser = peggy.generate(readFileSync('src/expression/grammar.peggy', 'utf8'), {
  output: 'source',
  format: 'es',
  allowedStartRules: ['Start'],
});
writeFileSync('src/expression/grammar.generated.js', parser);
writeFileSync(
  'src/expression/grammar.generated.d.ts',
  'export function parse(text: string, options: object): unknown;\n',
);

/**
 * An ES module outside the bundle. `require` gives its namespace, which the bundle would take for its default export.
 * @param {string} name
 * @returns {import('esbuild').Plugin}
 */
const requireDefaultOf = (name) => ({
  name,
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^${name}$`) }, ({ namespace }) =>
      namespace === name ? undefined : { path: name, namespace: name },
    );
    onLoad({ filter: /./, namespace: name }, () => ({ contents: `module.exports = require('${name}').default;` }));
  },
});

rmSync('dist', { recursive: true, force: true });

// One CommonJS file starts faster than a graph of modules. Packages that few runs need stay outside it.
/** @type {import('esbuild').BuildOptions} */
const commonJs = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
};
const { metafile } = await build({
  ...commonJs,
  entryPoints: ['src/cli/main.ts'],
  entryNames: '[name]-[hash]',
  minify: true,
  mainFields: ['module', 'main'],
  external: [
    ...['@duckdb/node-bindings', 'read-excel-file', 'fflate', 'cli-progress', 'string-width', 'tinyglobby'],
    ...['pg', 'mysql2', 'trino-client'],
  ],
  // A script that the launcher compiles has `require`, but no `import()`.
  supported: { 'dynamic-import': false },
  plugins: [requireDefaultOf('string-width')],
  metafile: true,
});
await build({
  ...commonJs,
  entryPoints: { assay: 'src/cli/launcher.ts' },
  define: { ...commonJs.define, BUNDLE_NAME: JSON.stringify(basename(Object.keys(metafile.outputs)[0])) },
});
writeFileSync('dist/THIRD_PARTY_LICENSES.txt', bundledLicences(metafile));

execSync('tsc -p tsconfig.build.json', { stdio: 'inherit' });
copyFileSync('src/expression/grammar.generated.js', 'dist/lib/expression/grammar.generated.js');
