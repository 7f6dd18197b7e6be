import mysql from 'mysql2';

const { Types } = mysql;
const FLAGS = { unsigned: 32, zerofill: 64, enum: 256, set: 2048 };
const BINARY_CHARSET = 63;
const BYTES_PER_CHARACTER = 4;

const NUMBERS: Readonly<Record<number, string>> = {
  [Types.TINY]: 'tinyint',
  [Types.SHORT]: 'smallint',
  [Types.INT24]: 'mediumint',
  [Types.LONG]: 'int',
  [Types.LONGLONG]: 'bigint',
  [Types.FLOAT]: 'float',
  [Types.DOUBLE]: 'double',
};

const TIMES: Readonly<Record<number, string>> = {
  [Types.TIME]: 'time',
  [Types.DATETIME]: 'datetime',
  [Types.TIMESTAMP]: 'timestamp',
};

const OTHERS: Readonly<Record<number, string>> = {
  [Types.DATE]: 'date',
  [Types.NEWDATE]: 'date',
  [Types.YEAR]: 'year',
  [Types.JSON]: 'json',
  [Types.GEOMETRY]: 'geometry',
  [Types.VECTOR]: 'vector',
  [Types.NULL]: 'binary(0)',
};

/** A result column's type in the words of `information_schema`, less an integer's display width and an enum's values. */
export function typeName(field: mysql.FieldPacket): string {
  const { columnType: type = Types.NULL, columnLength: length = 0, decimals, extendedTypeName } = field;
  const flags = Number(field.flags);
  const sign = (flags & FLAGS.unsigned ? ' unsigned' : '') + (flags & FLAGS.zerofill ? ' zerofill' : '');
  if (extendedTypeName) return extendedTypeName;
  if (type === Types.TINY && length === 1) return `tinyint(1)${sign}`;
  if (NUMBERS[type]) return NUMBERS[type] + sign;
  if (TIMES[type]) return TIMES[type] + (decimals ? `(${Math.min(decimals, 6)})` : '');
  if (OTHERS[type]) return OTHERS[type];
  if (type === Types.BIT) return `bit(${length})`;
  if (type === Types.DECIMAL || type === Types.NEWDECIMAL) {
    // The length counts the sign and the point.
    return `decimal(${length - (sign ? 0 : 1) - (decimals ? 1 : 0)},${decimals})${sign}`;
  }
  if (flags & FLAGS.enum) return 'enum';
  if (flags & FLAGS.set) return 'set';

  const isBinary = field.characterSet === BINARY_CHARSET;
  const size = isBinary ? length : Math.floor(length / BYTES_PER_CHARACTER);
  if (type === Types.STRING) return `${isBinary ? 'binary' : 'char'}(${size})`;
  if (type === Types.VAR_STRING || type === Types.VARCHAR) return `${isBinary ? 'varbinary' : 'varchar'}(${size})`;
  const prefix = size < 2 ** 8 ? 'tiny' : size < 2 ** 16 ? '' : size < 2 ** 24 ? 'medium' : 'long';
  return prefix + (isBinary ? 'blob' : 'text');
}
