import * as z from 'zod/mini';
import { optionMeta } from '../../src/checks/suite/options.ts';
import { code, table } from './markdown.ts';

/** Throws for an option without a description, so that none reaches the reference unexplained. */
export function optionsTable(shape: z.core.$ZodShape): string {
  const rows = Object.entries(shape).map(([name, schema]) => {
    const meta = optionMeta.get(schema);
    if (!meta) throw new Error(`The option "${name}" has no description. Wrap its schema in option()`);
    return [code(name), z.safeParse(schema, undefined).success ? 'no' : 'yes', meta.expects, meta.description];
  });
  return table(['Option', 'Required', 'Takes', 'Meaning'], rows);
}
