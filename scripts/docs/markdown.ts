export function page(title: string, blocks: readonly string[]): string {
  const notice = '<!-- Generated from the definitions in src/ by `npm run docs`. Edit those, not this page. -->';
  return `${[notice, `# ${title}`, ...blocks].join('\n\n')}\n`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

export const code = (text: string): string => `\`${text}\``;

export const yamlBlock = (lines: readonly string[]): string => ['```yaml', ...lines, '```'].join('\n');
