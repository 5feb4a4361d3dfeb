"""A study that is quick to analyse, so that a command spends its time writing."""

import hashlib
import json
import time
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from pathloom.workflow.connection import connect
from tests.faults.commands import DEADLINE
from tests.toys import MARKERS, toy_reference

GENES = [f"K{number:05}" for number in range(1, 401)]
NAMES = [f"s{number:02}" for number in range(16)]
OPTIONS = ("--unit", "rpk", "--skip", "intersection", "--threads", "2")

_SAMPLES = """
MATCH (sample:Sample {study: $study})
RETURN sample.name, sample {.*, study: null, load_order: null},
       [(sample)-[link]-(other) | [type(link), coalesce(other.analysis, other.id, ''),
                                   CASE WHEN NOT other:Study THEN properties(link) END]]
"""


def reference():
    groups = [GENES[first : first + 10] for first in range(0, len(GENES), 10)]
    return toy_reference(
        pathways={f"map{i:05}": " ".join(genes) for i, genes in enumerate(groups)},
        modules={f"M{i:05}": " ".join(genes[:3]) for i, genes in enumerate(groups)},
        lengths=dict.fromkeys(GENES, 900),
        catalysis={gene: f"R{i:05} R{i + 1000:05}" for i, gene in enumerate(GENES)},
        products={f"R{i:05}": f"C{i // 2:05}" for i in range(len(GENES))},
    )


def write_table(path, seed, names=NAMES):
    """Each sample's values depend on the seed and its name alone."""

    def column(name):
        rng = np.random.default_rng([seed, *name.encode()])
        genes = rng.uniform(1, 9, len(GENES)) * (rng.random(len(GENES)) < 0.8)
        return [*genes, *rng.uniform(9, 11, len(MARKERS))]

    pd.DataFrame({name: column(name) for name in names}, GENES + MARKERS).to_csv(path, sep="\t")
    return path


def ask(database, query, **parameters):
    return database.read(lambda tx: tx.run(query, parameters).values())


def samples_of(study):
    """For each sample, the size and a digest of its node and of each type of relationship."""
    with connect() as database:
        # A killed command's last commit may still be under way.
        deadline = time.monotonic() + DEADLINE
        while len(ask(database, "SHOW TRANSACTIONS")) > 1:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        rows = ask(database, _SAMPLES, study=study)
    samples = {}
    for name, node, links in rows:
        parts = defaultdict(list, node=[json.dumps(node, sort_keys=True)])
        for type_, *link in links:
            parts[type_].append(json.dumps(link, sort_keys=True))
        samples[name] = {
            part: (len(texts), _digest("".join(sorted(texts)).encode()))
            for part, texts in parts.items()
        }
    return samples


def tables_in(folder):
    """A digest of each output file that holds no time or study name."""
    contents = {path.name: path.read_bytes() for path in folder.glob("*.tsv")}
    for path in folder.glob("*.parquet"):
        # A figure that no feature has is a list of nulls when computed, and null when pulled.
        rows = [row.values() for row in pq.read_table(path).to_pylist()]
        cells = [cell for row in rows for cell in row if cell and set(cell) != {None}]
        contents[path.name] = repr(cells).encode()
    return {name: _digest(content) for name, content in contents.items()}


def litter_in(folder):
    """Whatever run.json does not list."""
    record = json.loads((folder / "run.json").read_bytes())
    assert record["finished"]
    return {path.name for path in folder.iterdir()} - set(record["files"])


def _digest(content):
    return hashlib.sha256(content).hexdigest()[:12]
