// Installs the package into empty projects, as users would, and uses it there. It needs the npm registry, so it is not
// part of `npm test`. The git URL installs what is committed.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import writeWorkbook from 'write-excel-file/node';
import type { RunResult } from '../../src/index.ts';

const checkout = path.join(import.meta.dirname, '..', '..');

const PARTS = [
  ['id', 'name', 'weight'],
  [1, 'bolt', 12],
  [2, 'nut', -3],
];

function run(folder: string, [program = '', ...args]: string[], exitCode = 0): string {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  assert.equal(status, exitCode, `${program} ${args.join(' ')} exited with ${status}\n${stdout}${stderr}`);
  return stdout;
}

async function createProject(project: string, specifier: string): Promise<void> {
  mkdirSync(project);
  writeFileSync(path.join(project, 'package.json'), '{"private": true}');
  run(project, ['npm', 'install', '--no-audit', '--no-fund', specifier, '@types/node@20']);
  writeFileSync(path.join(project, 'parts.csv'), PARTS.join('\n'));
  await writeWorkbook(PARTS).toFile(path.join(project, 'parts.xlsx'));
}

/** The workbook and the pattern need packages that the bundle leaves outside. */
function verifyCommand(project: string): void {
  const assay = path.join(project, 'node_modules', '.bin', 'assay');
  for (const dataset of ['parts.csv', 'parts.xlsx']) {
    const checks = [{ between: { column: 'weight', min: 0 } }, { matches: { column: 'name', pattern: '^\\pL+$' } }];
    writeFileSync(path.join(project, 'parts.yml'), JSON.stringify({ dataset, checks }));
    const report: RunResult = JSON.parse(run(project, [assay, 'check', 'parts.yml', '--format', 'json'], 1));
    const badRows = report.suites[0]?.results.map(({ sample }) => sample.map(({ row }) => row));
    assert.deepEqual(badRows, [[2], []]);
  }
  assert.match(run(project, [assay, 'demo']), /primary_key\(order_id\)/);
}

function verifyLibrary(project: string): void {
  copyFileSync(path.join(import.meta.dirname, 'consumer.mts'), path.join(project, 'consumer.mts'));
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'] };
  writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.mts'] }));
  run(project, [path.join(checkout, 'node_modules', '.bin', 'tsc')]);
  run(project, [process.execPath, 'consumer.mjs']);
}

function verifyShippedFiles(project: string): void {
  run(project, [process.execPath, '--eval', "require('assay-dq/suite.schema.json')"]);
  const licences = readFileSync(path.join(project, 'node_modules/assay-dq/dist/THIRD_PARTY_LICENSES.txt'), 'utf8');
  assert.match(licences, /^commander [\d.]+ \(MIT\)$.*Permission is hereby granted/ms);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'assay-install-'));
try {
  run(checkout, ['npm', 'pack', '--pack-destination', scratch]);
  const specifiers = {
    tarball: path.join(scratch, ...readdirSync(scratch)),
    git: `git+${pathToFileURL(checkout)}`,
  };
  for (const [origin, specifier] of Object.entries(specifiers)) {
    const project = path.join(scratch, origin);
    await createProject(project, specifier);
    verifyCommand(project);
    verifyLibrary(project);
    verifyShippedFiles(project);
    console.log(`${origin}: the installed command and library work`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
