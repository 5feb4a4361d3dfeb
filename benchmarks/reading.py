"""Time and memory of reading gene-level files, beside pandas reading the columns needed.

    python -m benchmarks.reading [ROWS]

Each reader runs three times, each in a fresh process, and its best time counts. For a join,
pandas reads both files. Peak memory needs Linux or macOS.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.gene_files import FILES
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.annotations.read import read_annotations

REPEATS = 3


def with_pandas(folder: Path, name: str) -> None:
    for own in filter(None, (FILES[name].annotations, name)):
        options = {"sep": "\t", **FILES[own].pandas}
        pd.read_csv(folder / own, usecols=FILES[own].columns, **options)


def with_pathloom(folder: Path, name: str) -> None:
    joined = FILES[name].annotations
    read_annotations([folder / name], ReadOptions(annotations=folder / joined if joined else None))


def measure(reader: Callable[[Path, str], None], folder: Path, name: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    reader(folder, name)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def compare(folder: Path, name: str) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (theirs, their_peak), (ours, our_peak) = (
            min(pool.submit(measure, reader, folder, name).result() for _ in range(REPEATS))
            for reader in (with_pandas, with_pathloom)
        )
    print(
        f"{name}: pandas {theirs:.2f} s, {their_peak:.0f} MB; "
        f"Pathloom {ours:.2f} s, {our_peak:.0f} MB; ratio {ours / theirs:.2f}",
        flush=True,
    )


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, layout in FILES.items():
            layout.write(Path(folder) / name, rows)
            compare(Path(folder), name)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
