// Text to the syntax tree of syntax.ts. Every rule is left-factored, so parsing takes linear time.
// options: flavour, maxDepth, and tooDeep, the message for passing it.

{
  let depth = 0;
  const call = (name, args, at) => ({ kind: 'call', name, args, at });
  const chain = (head, tail) => tail.reduce((left, [name, right, at]) => call(name, [left, right], at), head);
  const junction = (name, head, tail) => (tail.length ? call(name, [head, ...tail], head.at) : head);
  const test = (name, operands, at) => (subject, negated) =>
    ({ kind: 'test', name, negated, args: [subject, ...operands], at });
}

Start = _ @Expression _

Expression = Enter inner:Or? Leave &{ return inner; } { return inner; }
Enter = '' { if (++depth > options.maxDepth) error(options.tooDeep); }
Leave = '' { depth--; }

Or = head:And tail:(_ 'or'i End _ @And)* { return junction('or', head, tail); }
And = head:Not tail:(_ 'and'i End _ @Not)* { return junction('and', head, tail); }
Not = nots:(NOT _)* operand:Test { return nots.reduce((inner) => call('not', [inner], offset()), operand); }

Test = subject:Sum finish:(_ @TestTail)? { return finish ? finish(subject) : subject; }

TestTail "an operator"
  = 'is'i End _ not:(NOT _)? make:IsTest { return (subject) => make(subject, !!not); }
  / not:(NOT _)? make:Predicate { return (subject) => make(subject, !!not); }

IsTest
  = 'null'i End { const make = test('exists', [], offset()); return (subject, not) => make(subject, !not); }
  / 'distinct'i End _ 'from'i End _ other:Sum { return test('differs', [other], offset()); }

Predicate
  = name:Comparator _ other:Sum { return test(name, [other], offset()); }
  / 'in'i End _ values:('(' _ @List _ ')' / !'(' @Sum|1.., _ ',' _|) { return test('in', values, offset()); }
  / 'between'i End _ low:Sum _ 'and'i End _ high:Sum { return test('between', [low, high], offset()); }
  / 'exists'i End { return test('exists', [], offset()); }
  / name:$('any'i / 'all'i) _ '(' _ body:Expression _ ')' {
      const at = offset();
      return (list, negated) => ({ kind: 'quantifier', name: name.toLowerCase(), negated, list, body, at });
    }

Comparator
  = ('<=' / 'lte'i End) { return '<='; }
  / ('>=' / 'gte'i End) { return '>='; }
  / ('!=' / '<>' / 'neq'i End) { return '!='; }
  / ('==' / '=' / 'eq'i End) { return '='; }
  / ('<' / 'lt'i End) { return '<'; }
  / ('>' / 'gt'i End) { return '>'; }
  / name:$('startswith'i / 'endswith'i / 'contains'i / 'matches'i / 'like'i) End { return name.toLowerCase(); }

Sum = head:Product tail:(_ @SumStep)* { return chain(head, tail); }
SumStep = name:SumOperator _ operand:Product { return [name, operand, offset()]; }
SumOperator "an operator" = '+' / '-' / '||'

Product = head:Signed tail:(_ @ProductStep)* { return chain(head, tail); }
ProductStep = name:ProductOperator _ operand:Signed { return [name, operand, offset()]; }
ProductOperator "an operator" = [*/%]

Signed = Enter inner:(Negative / Power)? Leave &{ return inner; } { return inner; }
Negative = Minus _ operand:Signed { return call('negate', [operand], offset()); }
Minus "a value" = '-'
Power = base:Primary exponent:(_ Caret _ @Signed)? { return exponent ? call('^', [base, exponent], base.at) : base; }
Caret "an operator" = '^'

Primary = Open _ @Expression _ ')' / Literal / If / Case / Call / Path
Open "a value" = '('

If = IF _ condition:Expression _ 'then'i End _ result:Expression otherwise:Else? {
  return call('if', otherwise ? [condition, result, otherwise] : [condition, result], offset());
}
Case = CASE _ subject:(!('when'i End) @Expression _)? arms:Arm|1.., _| otherwise:Else? _ 'end'i End {
  const branches = arms.flatMap(([when, result]) =>
    [subject ? test('=', [when], when.at)(subject, false) : when, result]);
  return call('if', otherwise ? [...branches, otherwise] : branches, offset());
}
Arm = 'when'i End _ @Expression _ 'then'i End _ @Expression
Else = _ 'else'i End _ @Expression

Call = name:Name _ '(' _ rest:Arguments? _ ')' {
  const lowered = name.toLowerCase();
  if (!rest?.pairs) return call(lowered, rest?.args ?? [], offset());
  const [subject] = rest.args;
  if (lowered === 'replace' && rest.pairs.every(([key]) => key)) {
    return rest.pairs.reduce((inner, pair) => call('replace', [inner, ...pair], offset()), subject);
  }
  if (lowered !== 'map') error('only map and replace take key=value pairs, and only map takes a default');
  const arms = rest.pairs.flatMap(([key, result]) => (key ? [test('=', [key], key.at)(subject, false), result] : []));
  const fallback = rest.pairs.filter(([key]) => !key).map(([, result]) => result);
  if (fallback.length > 1) error('map takes one default');
  return call('if', [...arms, ...fallback], offset());
}
Arguments = head:Expression tail:(_ ':' _ pairs:Pair|1.., _ ',' _| { return { pairs }; } / (_ ',' _ @Expression)*) {
  return tail.pairs ? { args: [head], pairs: tail.pairs } : { args: [head, ...tail] };
}
Pair = @('default'i End { return null; } / Signed) _ '=' _ @Sum
List = Expression|1.., _ ',' _|

Path = head:PathHead tail:Step* { return { kind: 'path', segments: [...head, ...tail], at: offset() }; }
PathHead "a value" = '~' { return [null]; } / name:(QuotedName / Name) { return [name]; }
Step "an operator"
  = '.' @(QuotedName / PropertyKey / $WordCharacter+)
  / '[' _ @(@(Text / QuotedName) _ / key:$[^\]]+ { return key.trim(); }) ']'
PropertyKey = &{ return options.flavour === 'lusid-filter'; } @$([^/ \t\r\n.()]+)|3, '/'|

Name "a value" = !Reserved @$(![0-9] WordCharacter+)
QuotedName = '"' parts:('""' { return '"'; } / [^"])+ ('"' / Unclosed) { return parts.join(''); }
Reserved = ('and'i / 'or'i / 'not'i / 'if'i / 'then'i / 'else'i / 'case'i / 'when'i) End

Literal "a value" = literal:LiteralBody { return { kind: 'literal', ...literal, at: offset() }; }
LiteralBody
  = text:Time { return { form: 'time', text }; }
  / ('date'i / 'timestamp'i) _ text:Text { return { form: 'time', text }; }
  / 'interval'i End _ text:(Text / $(Digits _ [a-z]i+)) { return { form: 'duration', text }; }
  / text:$(Digits ('.' Digits)? [smhdw]) End { return { form: 'duration', text }; }
  / text:$((Digits ('.' Digits)? / '.' Digits) ('e'i [+-]? Digits)?) End { return { form: 'number', text }; }
  / text:Text { return { form: 'text', text }; }
  / text:$('true'i / 'false'i) End { return { form: 'boolean', text }; }
  / text:$'null'i End { return { form: 'null', text }; }
  / '$' text:('{' @$WordCharacter+ '}' / $WordCharacter+) { return { form: 'parameter', text }; }

Time = $([0-9]|4| '-' Two '-' Two ('T'i Two ':' Two (':' Two ('.' Digits)?)? ('Z'i / [+-] Two ':' Two)?)?)
Two = [0-9]|2|
Digits = [0-9]+

Text = "'" parts:(Quote { return "'"; } / [^'])* ("'" / Unclosed) { return parts.join(''); }
Quote = "''" / &{ return options.flavour !== 'assay'; } "\\'"
Unclosed = !. { error('a quote is not closed'); }

NOT "a value" = 'not'i End
IF "a value" = 'if'i End
CASE "a value" = 'case'i End
WordCharacter = [a-zA-Z0-9_\u00aa\u00b5\u00ba\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\udfff\uf900-\ufefe]
End = !WordCharacter
_ "space" = [ \t\r\n\u00a0]*
