/** SQL for the name of a type, seen through its domains and those of its elements. */
export const typeNameSql = (oid: string, modifier: string): string => `(
  with recursive step(oid, modifier, is_array, depth) as (
    select ${oid}, ${modifier}, false, 0
    union all
    select case t.typtype when 'd' then t.typbasetype else t.typelem end,
           case t.typtype when 'd' then t.typtypmod else step.modifier end,
           step.is_array or t.typtype <> 'd', step.depth + 1
    from step join pg_catalog.pg_type t on t.oid = step.oid
    where t.typtype = 'd' or t.typcategory = 'A' and t.typelem <> 0
  )
  select case t.typtype when 'e' then 'enum' when 'c' then 'record' else format_type(t.oid, step.modifier) end
         || case when step.is_array then '[]' else '' end
  from step join pg_catalog.pg_type t on t.oid = step.oid
  order by step.depth desc limit 1
)`;
