// Generates the expression parser, then builds the command (one bundle) and the library (modules with types).
import { execSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

rmSync('dist/lib', { recursive: true, force: true });

// One CommonJS file starts faster than a graph of modules. Packages that few runs need stay outside it.
const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/assay.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  minify: true,
  mainFields: ['module', 'main'],
  external: ['@duckdb/node-bindings', 'read-excel-file', 're2js', 'cli-progress', 'string-width'],
  define: { 'import.meta.url': '__filename', 'import.meta.dirname': '__dirname' },
  metafile: true,
  logLevel: 'warning',
});
writeFileSync('dist/THIRD_PARTY_LICENSES.txt', bundledLicences(metafile));

execSync('tsc -p tsconfig.build.json', { stdio: 'inherit' });
copyFileSync('src/expression/grammar.generated.js', 'dist/lib/expression/grammar.generated.js');
