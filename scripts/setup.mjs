// Brings a checkout to a runnable state. It runs before anything is installed, so it imports only from Node.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @param {string} file */
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isInstalled = modified('node_modules/.package-lock.json') >= modified('package-lock.json');
// `npm ci` builds too, through the `prepare` script.
execSync(isInstalled ? 'npm run --silent build' : 'npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit' });
