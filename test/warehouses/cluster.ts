import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TextRow } from '../../src/sources/warehouse/warehouse.ts';
import { Warehouses } from '../../src/sources/warehouse/warehouses.ts';
import { freePort } from './connections/proxy.ts';
import { PROGRAMS_FOLDER } from './services.ts';

const JAVA = join(PROGRAMS_FOLDER, 'trino/bin/java');
const TRINO = join(PROGRAMS_FOLDER, 'trino/opt/trino-server');
const JAVA_OPTIONS = ['-Xmx2G', '-XX:TieredStopAtLevel=1', '-Djdk.attach.allowAttachSelf=true'];

export const WORKERS = ['worker-1', 'worker-2'] as const;

/** A Trino coordinator that does no work itself, and two workers, with the `tpch` catalog. */
export class Cluster {
  readonly #folder = mkdtempSync(join(tmpdir(), 'assay-cluster-'));
  readonly #nodes = new Map<string, ChildProcess>();
  #port = 0;

  get url(): string {
    return `trino://assay@127.0.0.1:${this.#port}`;
  }

  async start(): Promise<void> {
    if (!existsSync(JAVA)) throw new Error('Trino is not installed. Run: scripts/services.sh install trino');
    mkdirSync(join(this.#folder, 'etc/catalog'), { recursive: true });
    mkdirSync(join(this.#folder, 'plugin'));
    symlinkSync(join(TRINO, 'plugin/tpch'), join(this.#folder, 'plugin/tpch'));
    writeFileSync(join(this.#folder, 'etc/catalog/tpch.properties'), 'connector.name=tpch\n');
    this.#port = await freePort();
    await Promise.all([
      this.#launch('coordinator', {
        coordinator: true,
        'http-server.http.port': this.#port,
        'node-scheduler.include-coordinator': false,
      }),
      ...WORKERS.map((name) => this.#launch(name, { coordinator: false, 'http-server.http.port': 0 })),
    ]);
    const active = "select 1 from system.runtime.nodes where state = 'active' and not coordinator";
    while ((await this.query(active)).length < WORKERS.length) await sleep(500);
  }

  async query(sql: string): Promise<TextRow[]> {
    const warehouses = new Warehouses();
    try {
      return await (await warehouses.open(`${this.url}?connect_timeout=2m`)).query(sql);
    } finally {
      await warehouses.close();
    }
  }

  /** As a power cut would. */
  async kill(name: string): Promise<void> {
    const node = this.#nodes.get(name);
    if (node?.kill('SIGKILL')) await once(node, 'exit');
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#nodes.keys()].map((name) => this.kill(name)));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #launch(name: string, own: object): Promise<void> {
    const config = {
      'node.id': name,
      'node.environment': 'test',
      'node.bind-ip': '127.0.0.1',
      'node.internal-address': '127.0.0.1',
      'discovery.uri': `http://127.0.0.1:${this.#port}`,
      'plugin.dir': 'plugin',
      'http-server.log.enabled': false,
      // By default, Trino gives a silent worker minutes to come back.
      'query.remote-task.max-error-duration': '5s',
      'exchange.max-error-duration': '5s',
      ...own,
    };
    const lines = Object.entries(config).map(([key, value]) => `${key}=${value}\n`);
    writeFileSync(join(this.#folder, name), lines.join(''));
    const main = [`-Dconfig=${name}`, '-cp', join(TRINO, 'lib/*'), 'io.trino.server.TrinoServer'];
    const node = spawn(JAVA, [...JAVA_OPTIONS, ...main], { cwd: this.#folder });
    this.#nodes.set(name, node);

    return new Promise((resolve, reject) => {
      let tail = '';
      for (const output of [node.stdout, node.stderr]) {
        output.on('data', (text) => {
          if ((tail + text).includes('SERVER STARTED')) resolve();
          tail = (tail + text).slice(-3000);
        });
      }
      node.on('error', reject).on('exit', () => reject(new Error(`${name} stopped while starting:\n${tail}`)));
    });
  }
}
