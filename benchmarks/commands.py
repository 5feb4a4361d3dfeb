"""Every command and its Python equivalent, with peak memory, against a floor or a peer.

    python -m benchmarks.commands DATA [--sizes small usual tenfold] [--steps REGEX] [--no-python]

`small` is the 14-sample soil cohort, `usual` the 328-sample one, and `tenfold` ten noisy copies of
that. Each size has a temporary database, up and warm. Later steps need the study of the first run.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.cohort_samples import read_cohort
from benchmarks.driver_floor import bare_write_seconds
from benchmarks.humann import humann_seconds
from pathloom.workflow.connection import local_server
from pathloom.workflow.parallel import thread_count

COHORTS = {
    "small": "soil_deforestation",
    "usual": "multihabitat_humann2",
    "tenfold": "multihabitat_humann2",
}
COPIES, HUMANN_SAMPLES, WARM_UP = 10, 12, 100
# A process inherits its parent's peak memory, so a small one stands in between.
MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
FLOORS = {
    "start": "import typer",
    "read": "import pandas; pandas.read_csv('ko.tsv', sep='\\t', index_col=0)",
    "ask": "import neo4j, os; e = os.environ; neo4j.GraphDatabase.driver(e['NEO4J_URI'], "
    "auth=('neo4j', e['NEO4J_PASSWORD'])).execute_query('RETURN 1')",
}
INPUT, KEYWORDS = "ko.tsv --metadata samples.tsv", "'ko.tsv', metadata='samples.tsv'"
SKIP, SKIPPED = "--skip intersection", "skip=['intersection']"
ONE = "study='py', sample='first'"
ALONE = "in an empty study"
STEPS = {  # What it is: the command, the Python call, and what it is measured against.
    "--help": ("--help", None, "start"),
    "inspect": ("inspect ko.tsv", "inspect('ko.tsv')", "read"),
    "run, no intersection": (f"run {INPUT} {SKIP} --out quick", None, "HUMAnN"),
    "run": (f"run {INPUT} --out whole", f"run({KEYWORDS}, out='whole_py')", "HUMAnN"),
    "run --no-db, no intersection": (
        f"run {INPUT} {SKIP} --no-db --out job",
        f"run({KEYWORDS}, {SKIPPED}, db=False)",
        "HUMAnN",
    ),
    "run, nothing changed": (f"run {INPUT} {SKIP} --out quick", None, "HUMAnN"),
    "load results": ("load results job", "load_results('job', study='job_py')", "write"),
    "load samples": (
        f"load samples {INPUT} --study cli",
        f"load_samples({KEYWORDS}, study='py')",
        "write",
    ),
    "reactions": ("reactions --study cli", "reactions('py')", "write"),
    "abundance, no intersection": (
        f"abundance --study cli {SKIP}",
        f"abundance('py', {SKIPPED})",
        "write",
    ),
    "compare": ("compare --study quick --group group", "compare('py', group='group')", "read"),
    "cluster": ("cluster --study quick --group group", "cluster('py', group='group')", "read"),
    "report": ("report --study quick --out quick", "write_report('py', out='py')", "read"),
    "export": ("export reactions --study quick", "export('reactions', 'py', out='py.tsv')", "read"),
    "query": (
        "query uncertain-reactions --param study=quick --param sample=first",
        f"query('uncertain-reactions', {ONE})",
        "ask",
    ),
    "explain": ("explain M00001 --study quick --sample first", f"explain('M00001', {ONE})", "ask"),
    "studies": ("studies", "studies()", "ask"),
    "one more sample: load": ("load samples one.tsv --unit rpk --study quick", None, ALONE),
    "one more sample: reactions": ("reactions --study quick", None, ALONE),
    "one more sample: abundance": (f"abundance --study quick {SKIP}", None, ALONE),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(folder: Path, *arguments: str) -> Cost:
    """Wall time and peak memory of a Python process."""
    command = [sys.executable, "-c", MEASURER, sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed: {done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


def write_input(data: Path, size: str, folder: Path) -> int:
    """Write the tables, and return the number of samples."""
    cohort = data / "cohorts" / COHORTS[size]
    table = pd.read_csv(next(cohort.glob("ko_*")), sep="\t", index_col=0)
    groups = pd.read_csv(cohort / "metadata.tsv", sep="\t", index_col=0).loc[
        table.columns, ["group"]
    ]
    if size == "tenfold":
        rng = np.random.default_rng(0)
        noisy = (table * rng.lognormal(0, 0.2, table.shape) for _ in range(COPIES))
        table, groups = pd.concat(noisy, axis=1).round(3), pd.concat([groups] * COPIES)
    table.columns = groups.index = pd.Index(["first", *(f"s{i}" for i in range(1, len(groups)))])
    table.to_csv(folder / "ko.tsv", sep="\t")
    table["first"].rename("extra").to_csv(folder / "one.tsv", sep="\t")
    table.iloc[:, :WARM_UP].to_csv(folder / "warm.tsv", sep="\t")
    groups.rename_axis("sample").to_csv(folder / "samples.tsv", sep="\t")
    return len(groups)


def measure(folder: Path, asked: argparse.Namespace, humann: float) -> Iterator[dict[str, object]]:
    connection = local_server().start()
    os.environ |= {"NEO4J_URI": connection.uri, "NEO4J_PASSWORD": connection.password}
    # Java compiles the server's hot paths while it writes its first samples.
    cost(folder, "-m", "pathloom", "run", "warm.tsv", *SKIP.split(), "--out", "warm")
    floors = {name: cost(folder, "-c", code).seconds for name, code in FLOORS.items()}
    floors["HUMAnN"] = humann
    for step, (command, call, against) in STEPS.items():
        if not re.search(asked.steps, step):
            continue
        if against == ALONE:
            alone = command.replace("--study quick", "--study alone")
            floors[against] = cost(folder, "-m", "pathloom", *alone.split()).seconds
        elif against not in floors:
            floors[against] = bare_write_seconds(connection, "quick")
        taken = cost(folder, "-m", "pathloom", *command.split())
        row = {"step": step, "seconds": taken.seconds, "MB": taken.megabytes, "against": against}
        row |= {"its seconds": floors[against], "ratio": taken.seconds / floors[against]}
        if call and not asked.no_python:
            taken = cost(folder, "-c", f"import pathloom; pathloom.{call}")
            row |= {"Python seconds": taken.seconds, "Python MB": taken.megabytes}
        print(row, file=sys.stderr)
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=COHORTS, default=list(COHORTS))
    parser.add_argument("--steps", default="")
    parser.add_argument("--no-python", action="store_true")
    asked = parser.parse_args()
    data = asked.data
    genes, samples = read_cohort(data)
    some = list(samples.values())[:: -(-len(samples) // HUMANN_SAMPLES)]
    humann = humann_seconds(genes.reference, some) / thread_count(None)
    for size in asked.sizes:
        with TemporaryDirectory() as scratch:
            os.environ["PATHLOOM_HOME"] = scratch
            n = write_input(data, size, Path(scratch))
            try:
                table = pd.DataFrame(measure(Path(scratch), asked, humann * n)).set_index("step")
            finally:
                local_server().stop()
        print(f"\n{size}: {n} samples\n{table.round(2).to_string(na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
