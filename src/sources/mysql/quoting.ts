/** These rely on the `sql_mode` and the character set that the connection sets. */

export function quoteText(text: string): string {
  return `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''").replaceAll('\0', '\\0')}'`;
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``').replaceAll('\0', '')}\``;
}
