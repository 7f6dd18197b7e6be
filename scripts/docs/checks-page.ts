import type { CheckKind } from '../../src/checks/kinds/definition.ts';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import { commonOptions, rowOptions } from '../../src/checks/suite/schemas.ts';
import { code, page, table, yamlBlock } from './markdown.ts';
import { optionsTable } from './options-table.ts';

export function checksPage(): string {
  const ofBreach = (breach: CheckKind['breach']): CheckKind[] =>
    [...KINDS.values()].filter((kind) => kind.breach === breach);
  const [rowKinds, datasetKinds] = [ofBreach('row'), ofBreach('dataset')];
  return page('Checks', [
    "Each item of a suite's `checks` is one kind with its options. [Suites](suites.md) has the rules that all kinds " +
      'share, such as statuses and missing values. The examples run on [the example orders](../examples/orders).',
    table(
      ['What fails', 'Kinds'],
      [
        ['Single rows', links(rowKinds)],
        ['The dataset as a whole', links(datasetKinds)],
      ],
    ),
    '## Common options',
    'Every check takes these.',
    optionsTable(commonOptions),
    'Row checks also take these.',
    optionsTable(rowOptions),
    '## Row checks',
    ...rowKinds.flatMap(kindSection),
    '## Dataset checks',
    ...datasetKinds.flatMap(kindSection),
  ]);
}

function links(kinds: readonly CheckKind[]): string {
  return kinds.map(({ name }) => `[${code(name)}](#${name})`).join(', ');
}

function kindSection({ name, description, examples, options, shorthand }: CheckKind): string[] {
  return [
    `### ${name}`,
    description,
    yamlBlock(examples.map((example) => `- ${example}`)),
    optionsTable(options()),
    ...(shorthand ? [`Short form: ${code(`${name}: …`)} stands for ${code(`${name}: {${shorthand}: …}`)}.`] : []),
  ];
}
