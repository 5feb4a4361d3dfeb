"""One figure as features by samples, with what is known of the features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from pathloom.model.errors import PathloomError, listing
from pathloom.model.export_options import Result
from pathloom.model.reference import Kind
from pathloom.model.results import DEFAULT_FIGURE
from pathloom.model.samples import IdKind
from pathloom.report.results import Results
from pathloom.report.transpose import row_blocks

_CLASSES = ["category", "subcategory"]
SCORED = {
    Result.REACTIONS: Kind.REACTION,
    Result.PATHWAYS: Kind.PATHWAY,
    Result.MODULES: Kind.MODULE,
}
_PER_GENOME = "copies_per_genome"


@dataclass(frozen=True, eq=False)
class Matrix:
    """The `figure` in `parts` of some features each, which can be read once."""

    figure: str
    parts: Iterator[pd.DataFrame]
    labels: pd.DataFrame

    @classmethod
    def of(cls, results: Results, what: Result, figure: str | None) -> Self:
        """Reactions, pathways, modules, KOs or classes, by their default figure or another."""
        if kind := SCORED.get(what):
            _require(kind in results.kinds, results, what)
            labels = results.catalogue.labels[kind].filter(["name", *_CLASSES])
            return cls(figure or DEFAULT_FIGURE[kind], results.wide_parts(kind, figure), labels)
        _require(any(each.sample.id_kind is IdKind.KO for each in results.analysed), results, what)
        if what is Result.KOS:
            name = _chosen(figure, what, [_PER_GENOME, "value"])
            parts = results.ortholog_parts() if name == _PER_GENOME else _loaded(results)
            return cls(name, parts, results.reference.nodes[Kind.ORTHOLOG][["symbol", "name"]])
        name, long = _chosen(figure, what, [_PER_GENOME, "total", "share"]), results.classes
        _require(len(long) > 0, results, what)
        long = long.assign(
            id=long["subcategory"].where(long["subcategory"] != "", long["category"])
        )
        table = long.pivot(index="id", columns="sample", values=name)
        labels = long.drop_duplicates("id").set_index("id")[_CLASSES]
        return cls(name, iter([table.reindex(labels.index, columns=results.samples.index)]), labels)

    def whole(self) -> pd.DataFrame:
        """All the parts as one table."""
        return pd.concat(self.parts)

    def wide(self, names: bool) -> Iterator[pd.DataFrame]:
        """A row for each feature, and after any labels a column for each sample."""
        for part in self.parts:
            yield pd.concat([self.labels.reindex(part.index), part], axis=1) if names else part

    def long(self, names: bool) -> Iterator[pd.DataFrame]:
        """A row for each feature and sample."""
        for part in self.parts:
            table = part.stack().rename_axis(["id", "sample"]).reset_index("sample")
            table.columns = pd.Index(["sample", self.figure])
            yield self.labels.reindex(table.index).assign(**table) if names else table


def _loaded(results: Results) -> Iterator[pd.DataFrame]:
    """The KOs' values as they were loaded. A sample of EC numbers has no figures."""
    found: set[str] = set()
    for each in results.analysed:
        found.update(each.sample.ids.tolist() if each.sample.id_kind is IdKind.KO else ())
    ids = pd.Index(sorted(found), name="id")
    columns: Iterator[Any] = (
        pd.Series(each.sample.values, each.sample.ids)
        .reindex(ids, fill_value=0 if each.sample.id_kind is IdKind.KO else np.nan)
        .to_numpy(np.float64)
        for each in results.analysed
    )
    return row_blocks(columns, ids, results.samples.index)


def _chosen(figure: str | None, what: Result, choices: list[str]) -> str:
    if figure not in (None, *choices):
        raise PathloomError(f"The {what} have no {figure!r}. Choose from: {listing(choices)}.")
    return figure or choices[0]


def _require(has: bool, results: Results, what: Result) -> None:
    if not has:
        raise PathloomError(
            f"Study {results.study.name} has no {what}: that analysis was skipped, or its "
            f"annotations do not allow it. It was analysed for: {listing(results.options)}."
        )
