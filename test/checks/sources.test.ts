// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the project file's own syntax
import { expect, test, vi } from 'vitest';
import { resolveSource } from '../../src/checks/suite/sources.ts';
import { parseAddress } from '../../src/sources/warehouse/url.ts';
import { folder } from '../support.ts';

const SECRET = 'p@ss/w#rd?%&= $1';
vi.stubEnv('SECRET', SECRET);
vi.stubEnv('HOST', 'db.example.com:5433');

const resolve = (written: string) => resolveSource('shop', folder({ 'assay.yml': `sources:\n  shop: ${written}` }));

test.each([
  ['postgres://assay:${SECRET}@${HOST}/shop', 'password'],
  ["{url: 'mysql://assay@${HOST}/shop?pool=2', password: '${SECRET}'}", 'password'],
  ['trino://${HOST}/hive?token=${SECRET}', 'token'],
  ["{url: 'trino://${HOST}/hive', token: '${SECRET}'}", 'token'],
])('a secret from the environment may hold any characters: %s', (written, part) => {
  expect(parseAddress(resolve(written).url)).toMatchObject({ host: 'db.example.com', port: 5433, [part]: SECRET });
});

test.each([
  ['oracle://assay:hunter2@host/shop', /must be a URL that starts with postgres:/],
  ['host=db password=hunter2', /must be a URL/],
  ['{url: postgres://host/shop, pasword: hunter2}', /mapping with url and any of password, token and mask/],
  ['postgres://assay:hunter2@${ABSENT}/shop', /needs the environment variable ABSENT/],
  ['[postgres://assay:hunter2@host/shop', /assay.yml/],
])('a faulty source is refused without being quoted: %s', (written, message) => {
  expect(() => resolve(written)).toThrow(message);
  expect(() => resolve(written)).not.toThrow(/hunter2/);
});

test('a connection string in place of a name is not quoted either', () => {
  expect(() => resolveSource('assay:hunter2@host/shop', folder())).not.toThrow(/hunter2/);
  expect(() => resolveSource('password=hunter2', folder())).not.toThrow(/hunter2/);
});
