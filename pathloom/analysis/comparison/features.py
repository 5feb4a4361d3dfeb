"""What is compared: each kind of feature as a table, in the best measure that all samples have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd

from pathloom.analysis.comparison.depth import all_ids, laid_out
from pathloom.analysis.comparison.design import Units
from pathloom.model.arrays import Floats
from pathloom.model.reference import ENZYME_REACTIONS, ORTHOLOG_REACTIONS, Kind, Reference
from pathloom.model.results import Analysed
from pathloom.model.units import Unit

FEW_READS = 5
_MEASURES = {
    Kind.REACTION: ("probability",),
    Kind.PATHWAY: ("independent", "independent_share", "coverage"),
    Kind.MODULE: ("carriers", "relative_abundance", "completeness"),
}
_FOLD_CHANGES = {"independent", "independent_share", "copies_per_genome", "per_million"}


@dataclass(frozen=True, eq=False)
class Features:
    """One kind of feature.

    Attributes:
        values: Features by samples. `present` is laid out alike.
        stepwise: Whether a feature jumps with the detection of a gene or a read, so that a
            group can agree by chance far better than any normal distribution allows.
    """

    kind: Kind
    measure: str
    values: pd.DataFrame
    present: pd.DataFrame
    stepwise: pd.Series

    @property
    def in_folds(self) -> bool:
        """Whether it is an abundance, which is compared by its logarithm."""
        return self.measure in _FOLD_CHANGES

    def part(self, rows: slice) -> Self:
        """Some of the features."""
        tables = {
            name: getattr(self, name).iloc[rows] for name in ("values", "present", "stepwise")
        }
        return replace(self, **tables)

    def averaged(self, units: Units) -> Self:
        """With replicates as one. A feature is present if any of them has it."""
        present = units.averaged(self.present).astype(bool)
        return replace(self, values=units.averaged(self.values), present=present)


def feature_tables(
    analysed: Sequence[Analysed], reads: pd.Series, reference: Reference
) -> Mapping[Kind, Features]:
    """Every kind that all samples have, without the features that none of them has.

    `reads` has each gene's reads in all samples together.
    """
    genes, tables = _genes(analysed, reads), {}
    for kind, measures in _MEASURES.items():
        has = (found.columns if (found := each.scores(kind)) else () for each in analysed)
        shared = reduce(set[str].intersection, has, set(measures))
        if not (measure := next((name for name in measures if name in shared), None)):
            continue
        values = _scores(analysed, kind, measure, reference.ids(kind), genes.values.columns)
        present = values > 0
        if kind is Kind.REACTION:
            present = _catalysed(genes, reference, values.index) & present
        smooth = present.all(axis=1) & (measure in _FOLD_CHANGES and not genes.stepwise.all())
        tables[kind] = Features(kind, measure, values, present, ~smooth)
    return tables | {genes.kind: genes}


def metabolic(genes: Features, reference: Reference) -> pd.Index:
    """The KOs or EC numbers that catalyse a reaction: the paper's enzymes."""
    links = reference.links[ORTHOLOG_REACTIONS if genes.kind is Kind.ORTHOLOG else ENZYME_REACTIONS]
    return genes.values.index.intersection(reference.ids(genes.kind)[np.diff(links.indptr) > 0])


def _genes(analysed: Sequence[Analysed], reads: pd.Series) -> Features:
    ids, first = all_ids(each.sample for each in analysed), analysed[0].sample
    measure = "presence" if first.unit is Unit.PRESENCE else "per_million"
    measure = "copies_per_genome" if all(each.has_scale for each in analysed) else measure
    cells, names = np.empty((len(analysed), len(ids))), []
    for row, each in zip(cells, analysed, strict=True):
        own = each.sample.values
        by_measure = {"presence": np.sign(own), "per_million": own / own.sum() * 1e6}
        row[:] = laid_out(each.sample, ids, by_measure.get(measure, each.copies))
        names.append(each.sample.name)
    labels = pd.Index(ids, name="id"), pd.Index(names, name="sample")
    values = pd.DataFrame(cells.T, *labels, copy=False)
    present = values > 0
    stepwise = ~present.all(axis=1) | (reads.reindex(values.index) < FEW_READS * len(names))
    return Features(first.id_kind.node_kind, measure, values, present, stepwise)


def _scores(
    analysed: Sequence[Analysed], kind: Kind, measure: str, ids: pd.Index, samples: pd.Index
) -> pd.DataFrame:
    """The features that all samples have a figure for, and some sample one above 0."""

    def figures(each: Analysed) -> Floats:
        cells, found = np.zeros(len(ids)), each.scores(kind)
        assert found
        own = found.columns[measure]
        # Exact results that should be equal differ in their last digits.
        cells[found.positions] = own.round(12) if measure == "probability" else own
        return cells

    shown = np.flatnonzero(reduce(np.maximum, map(figures, analysed)) > 0)  # NaN is the maximum
    cells = np.empty((len(samples), len(shown)))
    for row, each in zip(cells, analysed, strict=True):
        row[:] = figures(each)[shown]
    return pd.DataFrame(cells.T, ids[shown], samples, copy=False)


def _catalysed(genes: Features, reference: Reference, reactions: pd.Index) -> pd.DataFrame:
    links = reference.links[ORTHOLOG_REACTIONS if genes.kind is Kind.ORTHOLOG else ENZYME_REACTIONS]
    present = genes.present.loc[metabolic(genes, reference)]
    own = links[reference.positions(genes.kind, present.index.tolist())].astype(bool)
    own = own[:, reference.positions(Kind.REACTION, reactions.tolist())]
    return pd.DataFrame(own.T @ present.to_numpy(), reactions, present.columns)
