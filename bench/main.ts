import { commandCases } from './cases/commands.ts';
import { kindCases } from './cases/kinds.ts';
import { scaleCases, shapeCases } from './cases/shapes.ts';
import { compareWithQueries } from './compare-on-servers.ts';
import { compareWithPeers } from './compare-with-peers.ts';
import { REFERENCE_ROWS } from './data/orders.ts';
import { BENCH_SERVERS, type BenchServer } from './data/servers.ts';
import { requireGnuTime } from './measure.ts';
import { type Options, parseOptions, selected } from './options.ts';
import { describeMachine } from './report.ts';
import { timeAlone } from './time-alone.ts';
import { timeKindsOnServers } from './time-kinds-on-servers.ts';

function benchmark(options: Options): Promise<string> {
  const isScale = options.mode === 'scale';
  const { rows = isScale ? 10 * REFERENCE_ROWS : REFERENCE_ROWS, runs = isScale ? 1 : 3 } = options;
  const method = { runs, warmUp: !isScale, withBareRead: options.mode !== 'kinds' };
  const servers = (): BenchServer[] =>
    selected(
      BENCH_SERVERS.map((name) => ({ name, format: name })),
      options,
    ).map(({ name }) => name);
  switch (options.mode) {
    case 'peers':
      return compareWithPeers(options);
    case 'shapes':
      return timeAlone(selected(shapeCases(rows), options), method);
    case 'kinds':
      return timeAlone(selected([...kindCases(rows), ...commandCases(rows)], options), method);
    case 'servers':
      return compareWithQueries(servers(), rows, runs);
    case 'server-kinds':
      return timeKindsOnServers(servers(), rows, runs);
    case 'scale':
      return timeAlone(selected(scaleCases(rows), options), method);
  }
}

try {
  const options = parseOptions();
  requireGnuTime();
  console.log(await benchmark(options));
  console.log(`\nWall time and peak memory of the whole process, each the median of the runs. ${describeMachine()}`);
} catch (error) {
  console.error(`bench: ${(error as Error).message}`);
  process.exitCode = 1;
}
