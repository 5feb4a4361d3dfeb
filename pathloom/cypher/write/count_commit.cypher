MATCH (reference:Reference {id: 'kegg'})
SET reference.commits = coalesce(reference.commits, 0) + 1
RETURN reference.commits
