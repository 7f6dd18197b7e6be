import { randomBytes } from 'node:crypto';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { Trino } from 'trino-client';
import { SERVERS, type Server } from './services.ts';

/** A connection that may write, made with the driver alone. */
export interface Administrator {
  run(sql: string): Promise<unknown[][]>;
  close(): Promise<void>;
}

/** A schema of its own for one test file, so that files can run side by side. */
export interface Scratch extends Administrator {
  readonly schema: string;
  /** A source in which bare table names mean this schema. */
  readonly url: string;
}

export async function connect(server: Server, schema?: string): Promise<Administrator> {
  if (server === 'postgres') {
    const client = new pg.Client(`${SERVERS.postgres}/${schema ?? 'postgres'}`);
    await client.connect();
    return {
      run: async (text) => [await client.query({ text, rowMode: 'array' })].flat().at(-1)?.rows ?? [],
      close: () => client.end(),
    };
  }
  if (server !== 'trino') {
    const client = await mysql.createConnection({
      uri: `${SERVERS[server]}/${schema ?? ''}`,
      rowsAsArray: true,
      allowPublicKeyRetrieval: true,
    });
    return { run: async (sql) => (await client.query(sql))[0] as unknown[][], close: () => client.end() };
  }
  const { host } = new URL(SERVERS.trino);
  const client = Trino.create({
    server: `http://${host}`,
    catalog: 'memory',
    schema,
    extraHeaders: { 'X-Trino-User': 'assay' },
  });
  return {
    async run(sql) {
      const rows: unknown[][] = [];
      for await (const { data = [], error } of await client.query(sql)) {
        if (error) throw new Error(`${error.message}\n${sql.slice(0, 300)}`);
        rows.push(...data);
      }
      return rows;
    },
    close: async () => {},
  };
}

/** On PostgreSQL it is a database, whose schema is `public`. Closing it drops it. */
export async function scratchSchema(server: Server): Promise<Scratch> {
  const name = `assay_${randomBytes(5).toString('hex')}`;
  const outer = await connect(server);
  await outer.run(`create ${server === 'trino' ? 'schema' : 'database'} ${name}`);
  const inner = await connect(server, name);
  return {
    schema: server === 'postgres' ? 'public' : name,
    url: `${SERVERS[server]}/${server === 'trino' ? 'memory/' : ''}${name}`,
    run: inner.run,
    async close() {
      await inner.close();
      const drops: Record<string, string> = {
        postgres: `database ${name} with (force)`,
        trino: `schema ${name} cascade`,
      };
      await outer.run(`drop ${drops[server] ?? `database ${name}`}`);
      await outer.close();
    },
  };
}
