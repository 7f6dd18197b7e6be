import type { Engine } from '../../sources/engine.ts';
import type { ColumnFacts, Profile } from './facts.ts';
import { withFacts } from './measure/dataset.ts';
import { locate, type ProfileOptions } from './request.ts';

export async function profileDataset(engine: Engine, dataset: string, options: ProfileOptions): Promise<Profile> {
  return withFacts(engine, locate(dataset, options), options, async ({ isText: _, columns, ...whole }) => ({
    ...whole,
    notes: [...whole.notes, ...columns.flatMap(readingNote)],
    columns: columns.map(({ clues: _clues, ...column }) => column),
  }));
}

function readingNote({ name, clues: { timeFormat, hasDecimalComma } }: ColumnFacts): string[] {
  if (timeFormat) return [`read ${name} as ${timeFormat}`];
  return hasDecimalComma ? [`read ${name} with a decimal comma`] : [];
}
