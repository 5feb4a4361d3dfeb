"""The files of a comparison."""

from functools import partial

from pathloom.model.comparison import Comparison
from pathloom.report.folder import Writer
from pathloom.report.graphml import write_graphml
from pathloom.report.tsv import labelled_parts, write_tsv

COMPARISON_FILES = (
    "comparison.tsv",
    "chains.tsv",
    "comparison_depth.tsv",
    "comparison_paper.tsv",
    "comparison_values.tsv",
    "chains.graphml",
)


def comparison_writers(comparison: Comparison) -> dict[str, Writer]:
    """A writer for each of `COMPARISON_FILES`."""
    tables = (
        [comparison.table],
        [comparison.chains.table],
        [comparison.depths.samples],
        [comparison.paper.reset_index()],
        labelled_parts(comparison.values, "kind"),
    )
    writers = [*(partial(write_tsv, parts) for parts in tables), partial(write_graphml, comparison)]
    return dict(zip(COMPARISON_FILES, writers, strict=True))
