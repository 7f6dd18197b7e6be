import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/**
 * The licence and notice texts of every package that has code in a bundle. It throws if one has none.
 * @param {import('esbuild').Metafile} metafile
 * @returns {string}
 */
export function bundledLicences(metafile) {
  const files = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const sections = [...folders].sort().map(licenceOf);
  return `${['assay.cjs includes code from these packages.', ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

/**
 * @param {string} folder
 * @returns {string}
 */
function licenceOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} ships no licence text. Leave it out of the bundle, as an external`);
  return [`${name} ${version} (${license})`, ...files.sort().map(read)].join('\n\n');
}
