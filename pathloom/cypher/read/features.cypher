MATCH (:Sample {study: $study, name: $name})-[has:<type>]->(feature)
RETURN collect(feature.id), <columns>
