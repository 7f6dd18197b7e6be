import { escapeLines, escapeText } from '../checks/reporters/format.ts';
import { type ExplainOptions, type Explanation, explainSuites } from '../checks/run/explain.ts';
import { type LoadOptions, loadSuites } from '../checks/suite/load.ts';
import type { EngineOptions } from '../sources/engine.ts';
import { EXIT } from './exit-codes.ts';
import { interactively } from './terminal.ts';

export async function explainCommand(
  inputs: string[],
  options: LoadOptions & ExplainOptions & EngineOptions & { format: string },
): Promise<void> {
  const explanations = await interactively(options, (engine) =>
    explainSuites(engine, loadSuites(inputs, options), options),
  );
  process.exitCode = explanations.some(({ errors }) => errors.length > 0) ? EXIT.couldNotRun : EXIT.passed;
  process.stdout.write(
    `${options.format === 'json' ? JSON.stringify(explanations, null, 2) : explanations.map(asScript).join('\n\n')}\n`,
  );
}

function asScript({ name, dataset, queries, errors }: Explanation): string {
  const comments = [escapeText(`${name}: ${dataset}`), ...errors.flatMap((error) => escapeLines(`error: ${error}`))];
  return [comments.map((line) => `-- ${line}`).join('\n'), ...queries.map((query) => `${query};`)].join('\n\n');
}
