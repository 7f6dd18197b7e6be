import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { inWork, inWorkload } from '../paths.ts';
import { progress } from '../report.ts';

const REQUIREMENTS = inWorkload('requirements.txt');

/** A virtual environment with the pinned peers. It is made afresh when the pins change. */
export function installPeers(): string {
  const venv = inWork('venv');
  const installed = path.join(venv, 'requirements.txt');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(REQUIREMENTS))) return venv;
  progress('installing the peers');
  const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { stdio: ['ignore', 2, 2] });
  run('python3', '-m', 'venv', '--clear', venv);
  run(path.join(venv, 'bin', 'pip'), 'install', '--quiet', '--disable-pip-version-check', '-r', REQUIREMENTS);
  copyFileSync(REQUIREMENTS, installed);
  return venv;
}

/** The versions that are really there, since an environment that the caller names may differ from the pins. */
export function describePeers(venv: string): string {
  const packages = readFileSync(REQUIREMENTS, 'utf8').match(/^[\w-]+/gm) ?? [];
  const script = [
    'import importlib.metadata as metadata, platform, sys',
    'print(*(f"{name} {metadata.version(name)}" for name in sys.argv[1:]), f"Python {platform.python_version()}", sep=", ")',
  ].join('\n');
  const versions = execFileSync(path.join(venv, 'bin', 'python'), ['-c', script, ...packages], { encoding: 'utf8' });
  return `Peers: ${versions.trim()}.`;
}
