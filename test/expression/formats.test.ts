import { describe, expect, test } from 'vitest';
import type { FormatName } from '../../src/expression/functions/formats.ts';
import { Fixture } from './harness.ts';

const data = new Fixture({ missing: ['varchar', 'null'] });

const CASES: Record<FormatName, { valid: string[]; invalid: string[] }> = {
  email: {
    valid: ['a.b+c@example.com', 'zoë@bücher.example', '用户@例子.中国'],
    invalid: ['a@example', 'a..b@example.com', 'a b@example.com', 'a@-x.com', '€@example.com', 'a@example.com\n'],
  },
  url: {
    valid: [
      'https://example.com',
      'ftp://u:p@example.com:21/a?b=€#c',
      'http://[2001:db8::1]/',
      'https://bücher.example',
    ],
    invalid: ['example.com', 'https://', 'https://example.com/a b', 'é://example.com', 'http://example.com:x'],
  },
  uuid: {
    valid: ['123e4567-e89b-12d3-A456-426614174000'],
    invalid: ['123e4567e89b12d3a456426614174000', '123e4567-e89b-12d3-a456-42661417400g'],
  },
  isin: {
    valid: ['US0378331005', 'AU0000XVGZA3', 'GB0002634946', 'DE000BAY0017'],
    invalid: ['US0378331006', 'US0373831005', 'AU0000XVGZA4', 'us0378331005', 'US037833100'],
  },
  lei: {
    valid: ['5493001KJTIIGC8Y1R12', 'HWUPKR0MPOU8FGXBT394', '506700GE1G29325QX363'],
    invalid: ['5493001KJTIIGC8Y1R13', 'HWUPKR0MPOU8FGXBT39'],
  },
  iban: {
    valid: [
      'GB82 WEST 1234 5698 7654 32',
      'DE89370400440532013000',
      'NO9386011117947',
      'MT84MALT011000012345MTLCAST001S',
    ],
    invalid: ['GB82 WEST 1234 5698 7654 23', 'DE89370400440532013001', 'DE89', 'gb82west12345698765432'],
  },
  country: { valid: ['GB', 'NO', 'ZW'], invalid: ['UK', 'gb', 'GBR', 'G', '', 'GB\n'] },
  currency: { valid: ['EUR', 'XAU'], invalid: ['eur', 'EU', 'ABC'] },
};

describe.each(Object.entries(CASES))('is_%s', (format, { valid, invalid }) => {
  const answer = (value: string): Promise<string> => data.answer(`is_${format}(${value})`);
  test.each(valid)('takes %j', async (text) => expect(await answer(`'${text}'`)).toBe('true'));
  test.each(invalid)('refuses %j', async (text) => expect(await answer(`'${text}'`)).toBe('false'));
  test('is unknown for a missing value', async () => expect(await answer('missing')).toBe('null'));
});
