-- The same columns and rates of faults as orders.sql, drawn with Trino's own hash. ROWS stands for the size.
select
  case when i % 100003 = 7 then i - 1 else i end as order_id,
  case when h[1] % 1000 <> 0 then h[2] % 1000000 end as customer_id,
  case h[3] % 500 when 0 then null when 1 then 'nobody' else 'user' || cast(h[2] % 1000000 as varchar) || '@example.com' end as email,
  array['placed', 'shipped', 'delivered', 'returned', 'cancelled'][1 + h[4] % 5] || if(h[5] % 2000 = 0, '?', '') as status,
  cast(array['GB', 'US', 'DE', 'FR', 'JP', 'BR', 'IN', 'CA'][1 + h[6] % 8] as varchar) as country,
  'SKU-' || lpad(cast(h[7] % 5000 as varchar), 5, '0') as sku,
  cast(h[8] % 20 + if(h[9] % 3000 = 0, -30, 1) as integer) as quantity,
  (h[10] % 100000) / 100e0 - if(h[11] % 4000 = 0, 2000, 0) as amount,
  date_add('second', h[12] % 31000000, timestamp '2026-01-01 00:00:00.000000') as ordered_at,
  date_add('second', h[12] % 31000000 + if(h[13] % 5000 = 0, -3600, 86400), timestamp '2026-01-01 00:00:00.000000') as shipped_at
from (
  select i, transform(sequence(1, 13), k -> bitwise_right_shift(from_big_endian_64(xxhash64(to_big_endian_64(i * 16 + k))), 1)) as h
  from (select high * 10000 + low as i from unnest(sequence(0, ROWS / 10000)) as a(high) cross join unnest(sequence(0, 9999)) as b(low))
  where i < ROWS
)
