MATCH (reference:Reference {id: 'kegg'})
SET reference += $properties
FOREACH (slot IN range(1, 16) |
  MERGE (counter:CommitCount {slot: slot})
  ON CREATE SET counter.commits = 0)
