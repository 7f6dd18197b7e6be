import { describe, expect, it } from 'vitest';
import { isWarehouseUrl } from '../../../src/sources/warehouse/schemes.ts';
import { tlsOf } from '../../../src/sources/warehouse/tls.ts';
import { parseAddress, redact } from '../../../src/sources/warehouse/url.ts';
import { failure } from './fixtures.ts';

const refusal = async (url: string): Promise<string> =>
  (await failure((async () => tlsOf(parseAddress(url)))(), 'hunter')).message;

describe('a URL', () => {
  it('is known by its scheme', () => {
    expect(['postgres', 'postgresql', 'MySQL', 'mariadb', 'trino'].every((s) => isWarehouseUrl(`${s}://h`))).toBe(true);
    expect(['duckdb:shop.duckdb', 'postgres', 'https://h', 'constructor://h'].some(isWarehouseUrl)).toBe(false);
  });

  it.each([
    ['postgres://a%40b:p%2F%23%25@h:1/my%20db', { user: 'a@b', password: 'p/#%', host: 'h', port: 1, path: ['my db'] }],
    ['postgres://u:p@s:s@h', { password: 'p@s:s', host: 'h' }],
    ['postgres://u@/db?host=/run/postgresql', { host: '/run/postgresql', path: ['db'] }],
    ['mariadb://u@[::1]:3307/?timeout=90s&pool=2', { engine: 'mysql', host: '::1', timeout: 90_000, pool: 2 }],
    ['mysql://u@h/db?token=a+b=', { password: 'a+b=' }],
    ['trino://h/hive/sales?token=t', { token: 't', path: ['hive', 'sales'] }],
    ['postgresql://u:p@h/db?sslmode=require&channel_binding=require', { sslmode: 'require' }],
    ['postgres://u:p@h:6543/db?pgbouncer=true&options=project%3Dx', { options: 'project=x' }],
    ['mysql://u:p@h/db?ssl-mode=VERIFY_IDENTITY', { sslmode: 'verify-full' }],
    ['mysql://u:p@h/db?ssl={"rejectUnauthorized":true}', { sslmode: 'verify-full' }],
    ['trino://u:p@h/c?SSL=true', { sslmode: 'verify-full' }],
  ])('reads %s', (url, address) => expect(parseAddress(url)).toMatchObject(address));

  it.each(['hunter#2', 'hunter/2', '2/hunter', '2?hunter', '2#hunter', 'hunter%', 'a@hunter/2', 'a@b?hunter'])(
    'says how to escape the password %s, without showing it',
    async (password) => expect(await refusal(`postgres://u:${password}@h/db`)).toContain('# as %23'),
  );

  it.each([
    ['postgres://u:hunter/db', 'not of the form'],
    ['mysql://u:hunter@h/a/b', 'not of the form'],
    ['postgres://u:hunter@h/db?sslmod=require', 'unknown parameter "sslmod". Did you mean "sslmode"?'],
    ['postgres://h/db?pasword=hunter', 'Did you mean "password"?'],
    ['trino://h/c?token=a&hunter', '& is written %26'],
    ['mysql://h?pool=0', 'from 1 to 100'],
    ['mysql://h:99999', 'from 1 to 65535'],
    ['mysql://h?timeout=soon', 'such as 90s'],
    ['mysql://h?sslmode=maybe', 'one of disable, prefer'],
    ['mysql://h?sslmode=verify-ca', 'needs sslrootcert'],
    ['mysql://h?sslrootcert=hunter.pem', 'cannot read the file that sslrootcert names (ENOENT)'],
    ['mysql://h?sslrootcert=package.json', 'holds no certificate'],
    ['mysql://h?sslcert=package.json', 'together'],
    ['mysql://h?sslcert=package.json&sslkey=package.json', 'are not a certificate'],
  ])('refuses %s', async (url, words) => expect(await refusal(url)).toContain(words));

  it.each([
    ['u:p@db.example', { verifiesHost: true, isOptional: false }],
    ['u:p@127.0.0.1.example', { verifiesHost: true, isOptional: false }],
    ['u@db.example?token=t', { verifiesHost: true, isOptional: false }],
    ['u:p@localhost?host=db.example', { verifiesHost: true, isOptional: false }],
    ['u:p@db.example?sslmode=prefer', { verifiesAuthority: false, isOptional: false }],
    ['u:p@db.example?sslmode=require&sslrootcert=system', { verifiesAuthority: true, verifiesHost: true }],
    ['u@db.example', { isOptional: true }],
    ['u:p@[::1]', { isOptional: true }],
    ['u:p@localhost', { isOptional: true }],
  ])('chooses TLS for %s', (rest, tls) => expect(tlsOf(parseAddress(`trino://${rest}`))).toMatchObject(tls));

  it('has its secrets taken out of messages in every form', () => {
    const address = parseAddress('trino://u:a.b%2Fcdef@h?token=ey');
    expect(redact(`a.b/cdef a.b%2Fcdef ${btoa('u:a.b/cdef')} "ey" key`, address)).toBe('*** *** *** "***" key');
  });
});
