import { readdirSync, rmSync } from 'node:fs';
import { assayCheck, assayCommand } from '../contenders/assay.ts';
import { ORDERS_SUITE, orders } from '../data/orders.ts';
import type { Contender } from '../measure.ts';
import { inWork } from '../paths.ts';
import { type Case, MAIN_FORMATS } from './case.ts';

/** What Assay does besides judging: `profile`, `init` and `--breaches`. */
export function commandCases(rows: number): Case[] {
  const contenders: Record<string, Case['contender']> = {
    profile: (dataset) => ({ name: 'Assay', command: assayCommand('profile', dataset), exitCodes: [0] }),
    init,
    breaches: (dataset) => exportBreaches(dataset, rows),
  };
  return Object.entries(contenders).flatMap(([name, contender]) =>
    MAIN_FORMATS.map((format) => ({ name, format, data: orders(rows), contender })),
  );
}

function init(dataset: string): Contender {
  const draft = inWork('draft.yml');
  return {
    name: 'Assay',
    command: assayCommand('init', dataset, '--out', draft),
    exitCodes: [0],
    reset: () => rmSync(draft, { force: true }),
  };
}

function exportBreaches(dataset: string, rows: number): Contender {
  const folder = inWork('breaches');
  const verify = (): void => {
    if (readdirSync(folder).length === 0) throw new Error('it exported nothing');
  };
  return {
    ...assayCheck({ ...ORDERS_SUITE, dataset }, rows, { flags: ['--breaches', folder], verify }),
    reset: () => rmSync(folder, { recursive: true, force: true }),
  };
}
