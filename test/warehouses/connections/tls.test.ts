import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PASSWORD, SECURE_TRINO, SERVERS, SERVICES_FOLDER } from '../services.ts';
import { ALL, changed, failure, fakeDns, MYSQL_FAMILY, open, userWith, useScratch } from './fixtures.ts';
import { listen, Relay } from './proxy.ts';

const file = (name: string): string => join(SERVICES_FOLDER, 'tls', name);
const AUTHORITY = `sslrootcert=${file('ca.pem')}`;
const CERTIFICATE = `sslcert=${file('client.pem')}&sslkey=${file('client.key')}`;

const answer = async (url: string, sql = "select 'in the open'"): Promise<unknown> =>
  (await (await open(url)).query(sql))[0]?.[0];

describe.each(ALL)('TLS on %s', (server) => {
  const scratch = useScratch(server);
  const secure = (search: string, hostname = '127.0.0.1'): string =>
    changed(server === 'trino' ? SECURE_TRINO : scratch.url, { search, hostname });

  it.each(['', 'sslmode=require', `sslmode=verify-ca&${AUTHORITY}`, `sslmode=verify-full&${AUTHORITY}`])(
    'encrypts with "%s"',
    async (search) => {
      const relay = await Relay.to(secure(search));
      expect(await answer(relay.url)).toBe('in the open');
      expect(Buffer.concat(relay.fromClient).includes('in the open')).toBe(false);
    },
  );

  it('does not encrypt with sslmode=disable', async () => {
    const relay = await Relay.to(`${scratch.url}?sslmode=disable`);
    await answer(relay.url);
    expect(Buffer.concat(relay.fromClient).includes('in the open')).toBe(true);
  });

  it('checks the authority, by default too on another machine', async () => {
    fakeDns();
    const stranger = `sslmode=require&sslrootcert=${file('client.pem')}`;
    for (const url of [secure('sslmode=verify-full'), secure('', 'remote.test'), secure(stranger)]) {
      expect((await failure(open(url))).message).toMatch(/not trusted.*sslrootcert/);
    }
  });

  it('checks the name only with verify-full', async () => {
    fakeDns();
    expect((await failure(open(secure(AUTHORITY, 'remote.test')))).message).toContain('for another host');
    expect(await answer(secure(`sslmode=verify-ca&${AUTHORITY}`, 'remote.test'))).toBe('in the open');
  });

  it('does without TLS on loopback, and sends nothing to another machine that has none', async () => {
    fakeDns();
    const relay = await Relay.to(scratch.url, { hidesTls: true });
    for (const search of ['', 'sslmode=prefer']) {
      const url = changed(relay.url, { hostname: 'remote.test', password: PASSWORD, search });
      expect((await failure(open(url))).message).toMatch(/does not offer TLS.*sslmode=disable/);
    }
    expect(Buffer.concat(relay.fromClient).includes('assay')).toBe(false);
    expect(await answer(relay.url)).toBe('in the open');
    expect(await answer(changed(relay.url, { hostname: 'remote.test', search: 'sslmode=disable' }))).toBe(
      'in the open',
    );
  });
});

describe('signing in to postgres', () => {
  const scratch = useScratch('postgres');

  it('takes a certificate', async () => {
    await scratch.run('drop user if exists assay_certified; create user assay_certified');
    const url = changed(scratch.url, { username: 'assay_certified', password: '' });
    expect(await answer(`${url}?${CERTIFICATE}`, 'select current_user')).toBe('assay_certified');
    expect((await failure(open(url))).message).toContain('client certificate');
  });

  it('takes a socket, and a token for a password', async () => {
    const url = `${changed(scratch.url, { password: '' })}?host=${SERVICES_FOLDER}/postgres&token=${PASSWORD}`;
    const warehouse = await open(url, { timeout: 1000 });
    await failure(warehouse.query('select pg_sleep(9999)'));
    expect(await warehouse.query('select inet_client_addr()')).toEqual([[null]]);
    expect(warehouse.notes).toEqual([]);
  });

  it('says that a password is missing', async () => {
    expect((await failure(open(changed(scratch.url, { password: '' })))).message).toContain('the URL has none');
  });

  it('insists on channel binding when asked to', async () => {
    const url = `${scratch.url}?channel_binding=require`;
    expect(await answer(url)).toBe('in the open');
    expect((await failure(open(`${url}&sslmode=disable`))).message).toContain('did not offer channel binding');
  });
});

describe.each(MYSQL_FAMILY)('signing in to %s', (server) => {
  const scratch = useScratch(server, 'create table t (id int)');

  it('takes a certificate', async () => {
    const url = await userWith(server, scratch, 'select on t');
    await scratch.run(`alter user ${new URL(url).username} require x509`);
    expect(await answer(`${url}?${CERTIFICATE}`)).toBe('in the open');
    expect((await failure(open(url))).fault).toBe('connection');
  });

  it.each(['sslmode=disable', `socket=${SERVICES_FOLDER}/${server}/socket`])(
    'takes a password that the server has not cached, with %s',
    async (search) =>
      expect(await answer(`${await userWith(server, scratch, 'select on t')}?${search}`)).toBe('in the open'),
  );
});

describe("MySQL's cleartext plugin", () => {
  const packet = (sequence: number, body: string): Buffer =>
    Buffer.concat([Buffer.from([body.length, 0, 0, sequence]), Buffer.from(body, 'latin1')]);
  const GREETING = `\x0a8.4.0\0\x01\0\0\0saltsalt\0\xff\xff\x2d\x02\0\x08\0\x15${'\0'.repeat(10)}saltsaltsalt\0mysql_native_password\0`;

  /** What a server that asks for the plugin is sent in reply. */
  async function overheard(sslmode: string): Promise<string> {
    let heard = '';
    const port = await listen(async (plain) => {
      let socket: Socket = plain;
      plain.write(packet(0, GREETING));
      if (sslmode !== 'disable') {
        await once(plain, 'readable');
        plain.read(36);
        const [cert, key] = ['server.pem', 'server.key'].map((name) => readFileSync(file(name)));
        socket = new TLSSocket(plain, { isServer: true, cert, key }).on('error', () => {});
      }
      const [response] = await once(socket, 'data');
      socket.write(packet(response[3] + 1, '\xfemysql_clear_password\0'));
      socket.on('data', (data) => {
        heard += data;
        socket.end();
      });
    });
    await failure(open(`mysql://assay@127.0.0.1:${port}?token=${PASSWORD}&sslmode=${sslmode}`));
    return heard;
  }

  it('is used over TLS only', async () => {
    expect(await overheard('require')).toContain(PASSWORD);
    expect(await overheard('disable')).not.toContain(PASSWORD);
  });
});

describe('signing in to trino', () => {
  function jwt(subject: string, key: Buffer): string {
    const parts = [{ alg: 'HS256' }, { sub: subject }].map((part) => Buffer.from(JSON.stringify(part)));
    const body = parts.map((part) => part.toString('base64url')).join('.');
    return `${body}.${createHmac('sha256', key).update(body).digest('base64url')}`;
  }
  const withToken = (token: string): string =>
    changed(SECURE_TRINO, { username: '', password: '', search: `token=${token}` });

  it('takes a token, which names the user', async () => {
    const key = Buffer.from(readFileSync(join(SERVICES_FOLDER, 'trino/etc/jwt.key'), 'utf8'), 'base64');
    expect(await answer(withToken(jwt('robot', key)), 'select current_user')).toBe('robot');
  });

  it('names a wrong token', async () => {
    const token = jwt('robot', Buffer.alloc(32));
    expect((await failure(open(withToken(token)), token)).message).toContain('token is wrong');
  });

  it('goes through no proxy that the environment names', async () => {
    const relay = await Relay.to(SERVERS.trino);
    const before = process.env;
    process.env = { ...before, https_proxy: `http://${new URL(relay.url).host}`, no_proxy: '', NO_PROXY: '' };
    onTestFinished(() => {
      process.env = before;
    });
    await answer(SECURE_TRINO);
    expect(relay.connections).toBe(0);
  });
});
