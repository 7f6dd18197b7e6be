// Text to the syntax tree of syntax.ts. Once a rule has read an operand it either succeeds or throws, so no operand is
// read twice and parsing takes linear time, valid or not.
// options: flavour, maxDepth, and tooDeep, the message for passing it.

{
  let depth = 0;
  const call = (name, args, at) => ({ kind: 'call', name, args, at });
  const chain = (head, tail) => tail.reduce((left, [name, right, at]) => call(name, [left, right], at), head);
  const junction = (name, head, tail) => (tail.length ? call(name, [head, ...tail], head.at) : head);
  const test = (name, operands, at) => (subject, negated) =>
    ({ kind: 'test', name, negated, args: [subject, ...operands], at });
  const lookup = (subject, arms, fallback, at) => ({ kind: 'lookup', subject, arms, fallback, at });
}

Start = _ @Expression _ (!. / '' { expected('an operator'); })

Expression = head:And tail:(_ 'or'i End _ @And)* { return junction('or', head, tail); }
And = head:Not tail:(_ 'and'i End _ @Not)* { return junction('and', head, tail); }
Not = nots:(NOT _)* operand:Test { return nots.reduce((inner) => call('not', [inner], offset()), operand); }

Test = subject:Sum finish:(_ @TestTail)? { return finish ? finish(subject) : subject; }

TestTail
  = 'is'i End _ not:(NOT _)? make:IsTest { return (subject) => make(subject, !!not); }
  / NOT _ make:(Predicate / '' { expected('a test such as "in"'); }) { return (subject) => make(subject, true); }
  / make:Predicate { return (subject) => make(subject, false); }

IsTest
  = 'null'i End { const make = test('exists', [], offset()); return (subject, not) => make(subject, !not); }
  / 'distinct'i End _ 'from'i End _ other:Sum { return test('differs', [other], offset()); }
  / '' { expected('"null" or "distinct from"'); }

Predicate
  = name:Comparator _ other:Sum { return test(name, [other], offset()); }
  / 'in'i End _ values:(Open @List Close / Sum|1.., Comma|) { return test('in', values, offset()); }
  / 'between'i End _ low:Sum _ ('and'i End / '' { expected('"and"'); }) _ high:Sum {
      return test('between', [low, high], offset());
    }
  / 'exists'i End { return test('exists', [], offset()); }
  / name:$('any'i / 'all'i) _ Open body:Expression Close {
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
SumStep = name:('+' / '-' / '||') _ operand:Product { return [name, operand, offset()]; }

Product = head:Signed tail:(_ @ProductStep)* { return chain(head, tail); }
ProductStep = name:[*/%] _ operand:Signed { return [name, operand, offset()]; }

Signed
  = '-' _ Enter operand:Signed Leave { return call('negate', [operand], offset()); }
  / base:Primary exponent:(_ '^' _ Enter @Signed Leave)? { return exponent ? call('^', [base, exponent], base.at) : base; }

Primary = Open @Expression Close / Literal / If / Case / Call / Path / '' { expected('a value'); }

If = 'if'i End _ Enter condition:Expression result:Then otherwise:Else? Leave {
  return call('if', otherwise ? [condition, result, otherwise] : [condition, result], offset());
}
Case = 'case'i End _ Enter subject:(!WHEN @Expression _)? arms:Arms otherwise:Else? EndCase Leave {
  if (subject) return lookup(subject, arms, otherwise, offset());
  return call('if', otherwise ? [...arms.flat(), otherwise] : arms.flat(), offset());
}
Arms = (WHEN _ @Expression @Then)|1.., _| / '' { expected('"when"'); }
Then = _ ('then'i End / '' { expected('"then"'); }) _ @Expression
Else = _ 'else'i End _ @Expression
EndCase = _ ('end'i End / '' { expected('"end"'); })

Call = name:Name _ Open args:(!')' @List)? pairs:(_ ':' _ @Pair|1.., Comma|)? Close {
  const lowered = name.toLowerCase();
  if (!pairs) return call(lowered, args ?? [], offset());
  const arms = pairs.filter(([key]) => key);
  const defaults = pairs.filter(([key]) => !key).map(([, result]) => result);
  if (args.length === 1 && lowered === 'map' && arms.length > 0 && defaults.length <= 1) {
    return lookup(args[0], arms, defaults[0] ?? null, offset());
  }
  if (args.length === 1 && lowered === 'replace' && defaults.length === 0) {
    return arms.reduce((inner, pair) => call('replace', [inner, ...pair], offset()), args[0]);
  }
  error("pairs are written map(value: key=result, …, default=result) or replace(text: 'old'='new', …)");
}
Pair = @('default'i End { return null; } / Signed) _ ('=' / '' { expected('"="'); }) _ @Sum
List = Expression|1.., Comma|

Open = '(' _ Enter
Close = _ (')' / '' { expected('")"'); }) Leave
Comma = _ ',' _
Enter = '' { if (++depth > options.maxDepth) error(options.tooDeep); }
Leave = '' { depth--; }

Path = head:PathHead tail:Step* { return { kind: 'path', segments: [...head, ...tail], at: offset() }; }
PathHead = '~' { return [null]; } / name:(QuotedName / Name) { return [name]; }
Step
  = '.' @(QuotedName / PropertyKey / $WordCharacter+)
  / '[' _ @(@(Text / QuotedName) _ / key:$[^\]]+ { return key.trim(); }) (']' / '' { expected('"]"'); })
PropertyKey = &{ return options.flavour === 'lusid-filter'; } @$((WordCharacter / '-')+)|3, '/'|

Name = !Reserved @$(![0-9] WordCharacter+)
QuotedName = '"' parts:('""' { return '"'; } / [^"])* closed:'"'? {
  return closed ? parts.join('') : error('a quote is not closed');
}
Reserved = ('and'i / 'or'i / 'not'i / 'if'i / 'then'i / 'else'i / 'case'i / 'when'i) End

Literal = literal:LiteralBody { return { kind: 'literal', ...literal, at: offset() }; }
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

Text = "'" parts:(Quote { return "'"; } / [^'])* closed:"'"? {
  return closed ? parts.join('') : error('a quote is not closed');
}
Quote = "''" / &{ return options.flavour !== 'assay'; } "\\'"

NOT = 'not'i End
WHEN = 'when'i End
WordCharacter = [a-zA-Z0-9_\u00aa\u00b5\u00ba\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\udfff\uf900-\ufefe]
End = !WordCharacter
_ = [ \t\r\n\u00a0]*
