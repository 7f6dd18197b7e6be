// Reads every column of a file once, and checks nothing. It is plain JavaScript so that no compiler is timed with it.

/** @param {string} file */
async function readWithDuckDb(file) {
  const duckdb = require('@duckdb/node-bindings');
  const connection = await duckdb.connect(await duckdb.open());
  // A count, a minimum or a maximum could be answered from Parquet's statistics, without reading.
  await duckdb.query(connection, `select bit_xor(hash(columns(*))) from '${file.replaceAll("'", "''")}'`);
}

/** DuckDB bundles no reader of workbooks. @param {string} file */
const readWorkbook = (file) => require('read-excel-file/node').readSheet(file);

const file = process.argv[2];
void (file.endsWith('.xlsx') ? readWorkbook(file) : readWithDuckDb(file));
