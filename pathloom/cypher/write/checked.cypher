UNWIND $rows AS row
MATCH (:Sample {study: $study, name: row.name})-[member:IN_STUDY]->()
SET member += row.stamps
