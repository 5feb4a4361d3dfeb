UNWIND $rows AS row
MATCH (sample:Sample {study: $study, name: row.name})
WHERE any(key IN keys(row.properties) WHERE NOT coalesce(
  sample[key] = row.properties[key] AND valueType(sample[key]) = valueType(row.properties[key]),
  sample[key] IS NULL AND row.properties[key] IS NULL))
SET sample += row.properties
