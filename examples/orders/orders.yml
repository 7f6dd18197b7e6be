# yaml-language-server: $schema=../../schema/suite.schema.json
#
# A shop's order export, with six faults to find. Run it with:
#   assay check orders.yml --now 2026-03-16T08:00:00Z
dataset: orders.csv
key: order_id # names each bad row in the report

checks:
  - primary_key: { column: order_id, severity: critical }
  - not_null: [customer_id, status] # one check for each column

  # A few missing addresses are worth a warning. Past 5%, the export is broken.
  - not_blank: { column: email, warn: 0, allow: 5% }

  - in: { column: status, values: [placed, shipped, delivered, returned, cancelled] }
  - format: { column: country, is: country } # ISO 3166 codes
  - matches: { column: sku, pattern: '^SKU-\d{5}$' }

  # Text that is not a number is a breach too, and is shown as typed.
  - between: { column: amount, min: 0, max: 5000 }

  # Orders that have not shipped have no shipped_at, and are skipped.
  - expect: shipped_at >= ordered_at

  # Paths are relative to this file.
  - references: { column: customer_id, to: customers.csv, key: id }

  # These judge the file as a whole.
  - row_count: { min: 10 }
  - freshness: { column: ordered_at, within: 24h }
