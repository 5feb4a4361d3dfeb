"""A study's results as labelled tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pathloom.model.arrays import Flags, Floats
from pathloom.model.edits import Edit
from pathloom.model.errors import PathloomError, listing
from pathloom.model.options import AnyOptions
from pathloom.model.reference import Kind, Reference
from pathloom.model.results import DEFAULT_FIGURE, FIGURES, Analysed, Catalogue
from pathloom.model.samples import IdKind, Sample
from pathloom.model.study import Study
from pathloom.model.units import Unit
from pathloom.report.transpose import row_blocks

_DTYPES: dict[type, Any] = {float: "float64", int: "Int64", bool: "boolean", str: "str"}
_LONG_BATCH = 32


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Everything that was found in a study. Tables are built when they are first asked for.

    Attributes:
        reference: As the study sees it, with its own modules and the `edits`.
        options: By analysis: `reactions`, `abundance` or both.
    """

    study: Study
    reference: Reference
    edits: Sequence[Edit]
    options: Mapping[str, AnyOptions]
    catalogue: Catalogue
    analysed: Sequence[Analysed]

    def __repr__(self) -> str:
        kinds = ", ".join(f"{kind.lower()}s" for kind in self.kinds)
        return f"<Results of {self.study.name!r}: {len(self.analysed)} samples; {kinds}>"

    @cached_property
    def kinds(self) -> list[Kind]:
        """The kinds of feature that have been scored."""
        return [kind for kind in FIGURES if self._scored[kind].any()]

    @cached_property
    def reactions(self) -> pd.DataFrame:
        """Probabilities, as reactions by samples."""
        return self.wide("reaction")

    @cached_property
    def pathways(self) -> pd.DataFrame:
        """Copies per genome by the independent pathways model, as pathways by samples."""
        return self.wide("pathway")

    @cached_property
    def modules(self) -> pd.DataFrame:
        """The share of cells that carry each module, as modules by samples."""
        return self.wide("module")

    @cached_property
    def orthologs(self) -> pd.DataFrame:
        """Copies per genome, as KOs by samples."""
        return pd.concat(self.ortholog_parts())

    @cached_property
    def samples(self) -> pd.DataFrame:
        """A row for each sample: its unit, the summaries of its analyses, and its metadata."""
        facts = pd.DataFrame([_facts(each) for each in self.analysed], self._names, dtype=object)
        metadata = pd.DataFrame(
            [each.sample.metadata for each in self.analysed], self._names, dtype=object
        )
        metadata = metadata.dropna(axis=1, how="all").sort_index(axis=1)
        clashes = {name: f"metadata_{name}" for name in metadata if name in {"sample", *facts}}
        return facts.join(metadata.rename(columns=clashes)).infer_objects()

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Totals by KEGG class and sample, in which a gene counts once."""
        classes, _ = self.catalogue.classes
        rows = {
            e.sample.name: self._class_totals(e) for e in self.analysed if _has_abundance(e.sample)
        }
        figures = np.concatenate([np.empty((0, 3)), *rows.values()])
        table = classes.iloc[np.tile(np.arange(len(classes)), len(rows))].reset_index(drop=True)
        table.insert(0, "sample", np.repeat(list(rows), len(classes)))
        return table.join(pd.DataFrame(figures, columns=["total", "share", "copies_per_genome"]))

    def summary(self, analysis: str) -> pd.DataFrame:
        """What `reactions` or `abundance` says of each sample as a whole."""
        rows = [dict(sorted(each.results[analysis].summary.items())) for each in self.analysed]
        return pd.DataFrame(rows, self._names)

    def wide(self, kind: str, figure: str | None = None) -> pd.DataFrame:
        """One figure as features by samples. `kind` is `reaction`, `pathway` or `module`."""
        return pd.concat(self.wide_parts(kind, figure))

    def wide_parts(self, kind: str, figure: str | None = None) -> Iterator[pd.DataFrame]:
        """The wide table, some features at a time."""
        feature = _kind(kind)
        name = figure or DEFAULT_FIGURE[feature]
        numbers = [name for name, type_ in FIGURES[feature].items() if type_ is not str]
        if name not in numbers:
            raise PathloomError(f"A {kind} has no {name!r}. Choose from: {listing(numbers, 30)}.")
        shown = self._scored[feature]

        def column(analysed: Analysed) -> Floats:
            cells = np.full(len(shown), 0.0 if name == "probability" else np.nan)
            if scores := analysed.scores(feature):
                cells[scores.positions] = scores.columns.get(name, np.nan)
            return cells[shown]

        return row_blocks(
            map(column, self.analysed), self.reference.ids(feature)[shown], self._names
        )

    def ortholog_parts(self) -> Iterator[pd.DataFrame]:
        """`orthologs`, some KOs at a time."""
        found: set[str] = set()
        for each in self.analysed:
            found.update(each.sample.ids.tolist() if each.has_scale else ())
        ids = np.array(sorted(found), str)

        def column(analysed: Analysed) -> Floats:
            cells = np.full(len(ids), 0.0 if analysed.has_scale else np.nan)
            if analysed.has_scale:
                cells[np.searchsorted(ids, analysed.sample.ids)] = analysed.copies
            return cells

        return row_blocks(map(column, self.analysed), pd.Index(ids, name="id"), self._names)

    def long(self, kind: str) -> pd.DataFrame:
        """A row for each sample and feature, with names, classes and every figure."""
        return pd.concat(self.long_parts(kind), ignore_index=True)

    def long_parts(self, kind: str) -> Iterator[pd.DataFrame]:
        """The long table, a few samples at a time."""
        feature = _kind(kind)
        for first in range(0, len(self.analysed), _LONG_BATCH):
            yield self._long(feature, self.analysed[first : first + _LONG_BATCH])

    @cached_property
    def _scored(self) -> dict[Kind, Flags]:
        """Which features have a figure in some sample."""
        scored = {kind: np.zeros(len(self.reference.ids(kind)), bool) for kind in FIGURES}
        for each in self.analysed:
            for result in each.results.values():
                for kind, scores in result.scores.items():
                    scored[kind][scores.positions] = True
        return scored

    @cached_property
    def _names(self) -> pd.Index[str]:
        return pd.Index([each.sample.name for each in self.analysed], name="sample")

    def _long(self, kind: Kind, batch: Sequence[Analysed]) -> pd.DataFrame:
        scored = [(each.sample, scores) for each in batch if (scores := each.scores(kind))]
        sizes = [len(scores.positions) for _, scores in scored]
        positions = np.concatenate([np.empty(0, int), *(scores.positions for _, scores in scored)])

        def by_sample(values: list[str]) -> Any:
            return pd.array(values, dtype="str").repeat(sizes)

        table = self.catalogue.labels[kind].iloc[positions].reset_index()
        table.insert(0, "sample", by_sample([sample.name for sample, _ in scored]))
        for name, type_ in FIGURES[kind].items():
            parts = [
                scores.columns.get(name, np.full(size, np.nan))
                for (_, scores), size in zip(scored, sizes, strict=True)
            ]
            table[name] = pd.array(np.concatenate([np.empty(0), *parts]), dtype=_DTYPES[type_])
        if kind is Kind.REACTION:
            methods = pd.array(["exact", "mcmc"], dtype="str")
            table["method"] = methods[table["mcse_mean"].notna().to_numpy(int)]
        if kind is Kind.MODULE:
            table["carriers_of"] = by_sample([carriers_of(sample) for sample, _ in scored])
            levels = [
                "genome" if sample.unit is Unit.GENOME else "community" for sample, _ in scored
            ]
            table["completeness_of"] = by_sample(levels)
        return table

    def _class_totals(self, analysed: Analysed) -> Floats:
        sample, (_, members) = analysed.sample, self.catalogue.classes
        positions = self.reference.positions(Kind.ORTHOLOG, sample.ids.tolist())
        own = np.column_stack([sample.values, sample.values / sample.values.sum(), analysed.copies])
        by_gene = np.zeros((members.shape[1], 3))
        by_gene[positions[positions >= 0]] = own[positions >= 0]
        return np.asarray(members @ by_gene * [1, 1, 1 if analysed.has_scale else np.nan])


def carriers_of(sample: Sample) -> str:
    """What a sample's shares of carriers are shares of."""
    counted = {Unit.GENES: "genomes", Unit.GENOME: "one genome", Unit.PRESENCE: ""}
    return f"{'predicted ' * sample.predicted}{counted.get(sample.unit, 'cells')}"


def _has_abundance(sample: Sample) -> bool:
    return sample.id_kind is IdKind.KO and sample.unit is not Unit.PRESENCE


def _facts(analysed: Analysed) -> dict[str, Any]:
    sample = analysed.sample
    summaries = {key: value for r in analysed.results.values() for key, value in r.summary.items()}
    return {
        "unit": sample.unit.value,
        "id_kind": sample.id_kind.value,
        "predicted": sample.predicted,
        "ids": len(sample.ids),
        "total": float(sample.values.sum()),
        "total_reads": sample.total_reads,
        "newest_ortholog": sample.newest_ortholog,
        **dict(sorted(summaries.items())),
    }


def _kind(name: str) -> Kind:
    for kind in FIGURES:
        if name.lower().removesuffix("s") == kind.lower():
            return kind
    raise PathloomError(f"There are no results for {name!r}. Choose reaction, pathway or module.")
