import type { Dialect, Exceptions } from './dialect.ts';
import type { FunctionDefinition, Parameter } from './functions/definition.ts';
import type { Call, Expression } from './tree.ts';
import { DURATION, decimal, FLOAT, TEXT, TIME, type Type } from './types.ts';

/**
 * The SQL back end. What it returns is self-contained: it needs no brackets to be an operand. It throws an `AssayError`
 * for what the engine cannot do faithfully.
 */
export function toSql(expression: Expression, dialect: Dialect): string {
  const print = (node: Expression): string => toSql(node, dialect);
  switch (expression.kind) {
    case 'literal':
      return dialect.literal(expression.type, expression.value);
    case 'field':
      return expression.ref;
    case 'variable':
      return expression.name;
    case 'let':
      return dialect.bind(
        expression.bindings.map(([{ name }, value]) => [name, print(value)]),
        print(expression.body),
      );
    case 'each':
      return dialect.each(print(expression.list), expression.element.name, print(expression.body));
    case 'call':
      return `(${callSql(expression, expression.args.map(print), dialect)})`;
  }
}

/** A function's name and first parameter, as in `to_text(float)`. */
export function overloadName({ name, parameters }: FunctionDefinition): string {
  const [first] = (typeof parameters === 'function' ? parameters(2) : parameters) ?? [];
  return `${name}(${first})`;
}

/** An engine's SQL for an overload, or why it has none. */
export function printerOf(definition: FunctionDefinition, { exceptions }: Dialect): Exceptions[string] {
  const printer = exceptions[overloadName(definition)] ?? exceptions[definition.name] ?? definition.sql;
  return printer ?? { refused: 'it has no such function' };
}

const NULL_TYPES: Partial<Record<Parameter, Type>> = {
  text: TEXT,
  decimal: decimal(1, 0),
  float: FLOAT,
  time: TIME,
  duration: DURATION,
};

function callSql({ definition, args, type }: Call, operands: string[], dialect: Dialect): string {
  const printer = printerOf(definition, dialect);
  if (typeof printer !== 'function') throw dialect.refusal(definition.name, printer.refused);
  const { parameters } = definition;
  const wanted = typeof parameters === 'function' ? parameters(args.length) : parameters;
  // An engine cannot choose among its own overloads for a bare null.
  const typed = operands.map((operand, i) => {
    const nullType = args[i]?.type.kind === 'null' && NULL_TYPES[wanted?.[i] ?? 'any'];
    return nullType ? dialect.cast(operand, nullType) : operand;
  });
  return printer(typed as [string, string, string], { args, type, dialect });
}
