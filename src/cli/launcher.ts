#!/usr/bin/env node
// Runs the bundled command with V8's compiled code from an earlier run, as Python does with .pyc files. That saves a
// fifth of a small check's time. Node 22 can do it with `enableCompileCache`; Node 20 cannot.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { EXIT } from './exit-codes.ts';

/** Set by the build. It holds a hash of the bundle, so that no cache outlives its source. */
declare const BUNDLE_NAME: string;

const bundle = path.join(import.meta.dirname, BUNDLE_NAME);
const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help';
const cache = `${bundle}.${command}-${process.version}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(Module.wrap(readFileSync(bundle, 'utf8')), { filename: bundle, cachedData });

if (!cachedData) {
  process.once('exit', (code) => {
    if (code === EXIT.couldNotRun) return;
    try {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // An installation that cannot be written to runs without a cache.
    }
  });
}

script.runInThisContext()({}, createRequire(bundle), {}, bundle, import.meta.dirname);
