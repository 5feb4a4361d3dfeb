MATCH (reference:Reference {id: 'kegg'})
RETURN coalesce(reference.commits, 0)
