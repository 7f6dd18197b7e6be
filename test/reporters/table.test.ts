import { expect, test, vi } from 'vitest';
import { renderTable } from '../../src/checks/reporters/table.ts';

const loaded = vi.hoisted(() => vi.fn());
vi.mock('string-width', (original) => {
  loaded();
  return original();
});

const columns = [{ heading: 'city' }, { heading: 'n', align: 'right' as const }];

test('aligns by terminal width, loading string-width only for text beyond Latin-1', async () => {
  expect(await renderTable({ columns, rows: [['Málaga', '10']] }, { width: 80 })).toEqual(['city     n', 'Málaga  10']);
  expect(loaded).not.toHaveBeenCalled();
  expect(await renderTable({ columns, rows: [['東京都', '10']] }, { width: 80 })).toEqual(['city     n', '東京都  10']);
  expect(loaded).toHaveBeenCalled();
});

test('cuts text to fit, and never a number', async () => {
  const rows = [['Newcastle upon Tyne', '123456789']];
  expect((await renderTable({ columns, rows }, { width: 20 }))[1]).toBe('Newcastl…  123456789');
  expect((await renderTable({ columns, rows }, { width: Infinity }))[1]).toBe('Newcastle upon Tyne  123456789');
});

test('leaves out optional columns and says so', async () => {
  const optional = ['first', 'second', 'third'].map((heading) => ({ heading, optional: true }));
  expect(await renderTable({ columns: optional, rows: [] }, { width: 16 })).toEqual([
    'first  second',
    '(1 more column)',
  ]);
});
