import { execFileSync } from 'node:child_process';
import { createReadStream, readFileSync } from 'node:fs';
import mysql from 'mysql2/promise';
import { connect } from '../../test/warehouses/administer.ts';
import { SERVERS } from '../../test/warehouses/services.ts';
import { inBench, inWorkload } from '../paths.ts';
import { formatCount, progress } from '../report.ts';
import { generate } from './generate.ts';
import { orders } from './orders.ts';

export const BENCH_SERVERS = ['postgres', 'mariadb', 'trino'] as const;
export type BenchServer = (typeof BENCH_SERVERS)[number];

const schemaFor = (rows: number): string => `bench_${rows}`;

const COLUMNS = `order_id bigint, customer_id bigint, email varchar(100), status varchar(20), country varchar(2), sku varchar(20),
  quantity integer, amount double precision, ordered_at TIME, shipped_at TIME`;

/** Each makes the table `loading`, without indexes. */
const LOADERS: Record<BenchServer, (url: string, rows: number) => Promise<void>> = {
  async postgres(url, rows) {
    const file = await generate(orders(rows), 'csv');
    const statements = [
      `create table loading (${COLUMNS.replaceAll('TIME', 'timestamp')})`,
      `\\copy loading from '${file}' csv header`,
      'vacuum analyze loading',
    ];
    execFileSync('psql', ['--quiet', '--set=ON_ERROR_STOP=1', url, ...statements.flatMap((sql) => ['-c', sql])]);
  },
  async mariadb(url, rows) {
    const file = await generate(orders(rows), 'csv');
    const connection = await mysql.createConnection({ uri: url, infileStreamFactory: () => createReadStream(file) });
    await connection.query(`create table loading (${COLUMNS.replaceAll('TIME', 'datetime')})`);
    await connection.query(`load data local infile 'orders' into table loading fields terminated by ',' ignore 1 lines
      (order_id, @customer_id, @email, status, country, sku, quantity, amount, ordered_at, shipped_at)
      set customer_id = nullif(@customer_id, ''), email = nullif(@email, '')`);
    await connection.query('analyze table loading');
    await connection.end();
  },
  async trino(_, rows) {
    const query = readFileSync(inWorkload('orders.trino.sql'), 'utf8').replaceAll(/\bROWS\b/g, String(rows));
    await runOn('trino', rows, `create table loading as\n${query}`);
  },
};

export async function runOn(server: BenchServer, rows: number | undefined, sql: string): Promise<unknown[][]> {
  const connection = await connect(server, rows === undefined ? undefined : schemaFor(rows));
  return connection.run(sql).finally(() => connection.close());
}

/** Starts the server, and returns the URL of a schema that has the table `orders`. It is loaded once. */
export async function serveOrders(server: BenchServer, rows: number): Promise<string> {
  for (const action of ['install', 'start'])
    execFileSync(inBench('..', 'scripts', 'services.sh'), [action, server], { stdio: ['ignore', 2, 2] });
  const schema = schemaFor(rows);
  const url = `${SERVERS[server]}/${server === 'trino' ? 'memory/' : ''}${schema}`;
  const isLoaded = await runOn(server, rows, 'select * from orders limit 0').then(
    () => true,
    () => false,
  );
  if (isLoaded) return url;

  progress(`loading ${formatCount(rows)} rows into ${server}`);
  const [kind, cascade] = server === 'trino' ? ['schema', 'cascade'] : ['database', ''];
  await runOn(server, undefined, `drop ${kind} if exists ${schema} ${cascade}`);
  await runOn(server, undefined, `create ${kind} ${schema}`);
  await LOADERS[server](url, rows);
  await runOn(server, rows, 'alter table loading rename to orders');
  return url;
}
