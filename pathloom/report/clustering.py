"""The files of a clustering."""

from functools import partial
from typing import BinaryIO

import pandas as pd

from pathloom.model.comparison import Clustering
from pathloom.report.dendrograms import dendrogram_figure
from pathloom.report.folder import Writer
from pathloom.report.tsv import labelled_parts, write_tsv

CLUSTERING_FILES = (
    "distances.tsv",
    "ordination.tsv",
    "cluster_recovery.tsv",
    "cluster_depth.tsv",
    "dendrograms.svg",
)


def clustering_writers(clustering: Clustering) -> dict[str, Writer]:
    """A writer for each of `CLUSTERING_FILES`. The distances' tables stand one below the other."""

    def stacked(part: str) -> list[pd.DataFrame]:
        tables = {name: getattr(found, part) for name, found in clustering.arrangements.items()}
        return labelled_parts(tables, "distance")

    def draw(stream: BinaryIO) -> None:
        dendrogram_figure(clustering).savefig(stream, format="svg", metadata={"Date": None})

    tables = (
        stacked("distances"),
        stacked("coordinates"),
        [clustering.recovery],
        [clustering.depths.samples],
    )
    writers: list[Writer] = [*(partial(write_tsv, parts) for parts in tables), draw]
    return dict(zip(CLUSTERING_FILES, writers, strict=True))
