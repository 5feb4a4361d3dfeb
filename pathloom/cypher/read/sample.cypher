UNWIND $names AS name
MATCH (sample:Sample {study: $study, name: name})
RETURN properties(sample) AS sample,
       [(run:Run)-[analysed:ANALYSED]->(sample) | [run.analysis, run.options, properties(analysed)]],
       head([(sample)-[member:IN_STUDY]->() | properties(member)])
