"""How long each library query takes, warm, with the 328-sample cohort loaded.

    python -m benchmarks.queries DATA

DATA holds `cohorts/multihabitat_humann2`, which goes into a temporary database. It has no taxa, so
that query runs on a HUMAnN table from `annotators`.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pathloom
from pathloom.cypher.library import library
from pathloom.graph.queries import run_query
from pathloom.workflow.connection import connect, local_server

ARGUMENTS = {
    "text": "NAD+",
    "sample": "cameroon_BAB01",
    "column": "habitat",
    "id": "map00010",
    "enzyme": "K00128",
    "reaction": "R00754",
    "compound": "C00022",
    "source": "C00031",
    "target": "C00078",
}
OWN_ARGUMENTS = {"taxa": {"study": "humann", "sample": "C1"}}
SCANS = ("route", "variable-reactions")
WARM_UP, REPEATS = 5, 7


def milliseconds(work: Callable[[], object]) -> float:
    """The median of several runs, after some that do not count."""
    times = []
    for _ in range(WARM_UP + REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * median(times[WARM_UP:])


def report(what: str, taken: float, target: int) -> None:
    print(
        f"{what:<36}{taken:6.0f} ms   target {target:>4}   {'met' if taken < target else 'MISSED'}"
    )


def measure() -> None:
    with connect() as database:
        for name, query in library().items():
            given = ARGUMENTS | query.defaults | {"study": "cohort"} | OWN_ARGUMENTS.get(name, {})
            run = partial(run_query, database, query.text, given)
            report(
                f"{name}, {len(run().rows)} rows", milliseconds(run), 1000 if name in SCANS else 200
            )
    command = [sys.executable, "-m", "pathloom", "query", "uncertain-reactions"]
    command += ["--param", f"sample={ARGUMENTS['sample']}", "--param", "study=cohort"]
    whole = partial(subprocess.run, command, check=True, capture_output=True)
    report("a whole `pathloom query`", milliseconds(whole), 1000)


def main(data: Path) -> None:
    cohort = data / "cohorts" / "multihabitat_humann2"
    os.environ.pop("NEO4J_URI", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PATHLOOM_HOME"] = home
        try:
            table, metadata = cohort / "ko_rpk.tsv.gz", cohort / "metadata.tsv"
            pathloom.run(table, metadata=metadata, study="cohort", skip=["intersection"])
            pathloom.compare("cohort", group=ARGUMENTS["column"])
            pathloom.load_samples(data / "annotators/humann/humann3_ko.tsv", study="humann")
            measure()
        finally:
            local_server().stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
