import { quoteText } from '../../expression/sql-text.ts';
import type { Type } from '../../expression/types.ts';

let items = 0;

export const jsonString = (value: string): string => `json_format(cast(cast(${value} as varchar) as json))`;

/** A value as JSON text, or null. The engine's own cast refuses many types, and needs names for a row's fields. */
export function jsonText(value: string, type: Type): string {
  switch (type.kind) {
    case 'list': {
      const item = `json_item_${items++}`;
      return `('[' || array_join(transform(${value}, ${item} -> ${jsonMember(item, type.element)}), ',') || ']')`;
    }
    case 'record': {
      const members = [...type.members].map(
        ([name, member], i) =>
          `${quoteText(`${JSON.stringify(name)}:`)} || ${jsonMember(`${value}[${i + 1}]`, member)}`,
      );
      return `if(${value} is not null, '{' || ${members.join(" || ',' || ")} || '}')`;
    }
    case 'boolean':
    case 'decimal':
    case 'float':
      return `json_format(cast(${value} as json))`;
    default:
      return jsonString(value);
  }
}

export const jsonMember = (value: string, type: Type): string => `coalesce(${jsonText(value, type)}, 'null')`;
