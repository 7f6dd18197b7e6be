/** What a column's name says of its purpose, where its values alone cannot tell. */

const ROLES = {
  identifier:
    /(^| )(id|uuid|guid|key|pk|code|ref|sku|isbn|iata|index|rownames|zip|zipcode|postcode|fips|phone)$|^id |^\S+ (no|nr|num)$|. number$|^(user|order|customer|product|item|row)id$/,
  /** Tells apart the rows of one parent, or of one series. */
  position: /(^| )(line|seq|sequence|position|version|year|quarter|month|week|period|age)( |$)/,
  /** Numbers that go up with time. */
  growing: /(^| )(year|yr|date|timestamp|ts|epoch|created|updated|cumulative|version|seq|sequence)( |$)|(^time| at)$/,
  money: /(^| )(amount|price|cost|total|revenue|salary|fee|fare|income|sales|gross|budget|value)( |$)/,
  count: /(^| )(quantity|qty|count|units)( |$)/,
  age: /(^| )age( |$)/,
  signed:
    /(^| )(temp|temperature|dewp|delta|change|diff|delay|balance|profit|margin|net|growth|return|offset|elevation|alt|altitude|lat|latitude|lon|lng|longitude|x|y|z)( |$)/,
  /** Text from an open set, however few values one extract has. */
  open: /(^| )(name|title|city|comment|comments|note|notes|description|address|author|user|customer)$/,
  /** When the record was made, rather than a date that it holds. */
  recorded: /(^| )(updated|modified|loaded|created|timestamp|ts)( |$)|^(date|time|datetime)$| at$/,
  country: /(^| )(country|nation|nationality)( |$)/,
  currency: /(^| )(currency|ccy)( |$)/,
};

/** `OrderID` and `order_id` are both "order id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%]+/gu, ' ')
    .trim();
}

export function isNamedAs(role: keyof typeof ROLES, { name }: { name: string }): boolean {
  return ROLES[role].test(wordsOf(name));
}
