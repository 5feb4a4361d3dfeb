// The lock is held through the commit, so with a single count writers would commit in turn.
MATCH (counter:CommitCount)
WITH counter ORDER BY rand() LIMIT 1
SET counter.commits = counter.commits + 1
