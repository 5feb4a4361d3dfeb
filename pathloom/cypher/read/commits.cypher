// Taking the locks changes nothing, and waits for commits that are under way.
MATCH (counter:CommitCount)
WITH counter ORDER BY counter.slot
SET counter.slot = counter.slot
WITH collect(counter) AS counters
RETURN reduce(total = 0, counter IN counters | total + counter.commits)
