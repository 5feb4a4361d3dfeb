"""What the report shows of a study, in one pass over its samples and one over those drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from pathloom.analysis.comparison.clusters import arrange
from pathloom.analysis.comparison.distances import TITLES
from pathloom.model.arrays import Flags, Floats, Ints
from pathloom.model.comparison import Arrangement
from pathloom.model.comparison_options import Linkage
from pathloom.model.reference import (
    ENZYME_REACTIONS,
    ORTHOLOG_REACTIONS,
    PATHWAY_ORTHOLOGS,
    Kind,
    Reference,
)
from pathloom.model.results import Analysed, Scores
from pathloom.report.findings import Findings
from pathloom.report.page.contents import LIKELY, Contents, strongest
from pathloom.report.spool import Spool
from pathloom.workflow.findings import MOST_DRAWN, drawn, seed_of

_FIGURES = {
    Kind.REACTION: ["probability"],
    Kind.PATHWAY: ["independent", "coverage", "minpath"],
    Kind.MODULE: ["carriers", "completeness"],
}
"""What is averaged. The first that the samples have is drawn."""
_CATALYSIS = {Kind.ORTHOLOG: ORTHOLOG_REACTIONS, Kind.ENZYME: ENZYME_REACTIONS}
_OWN_GENES, _COVERAGE = 3, 0.5
_EXAMPLE_REACTIONS, _COMMON = (2, 8), 0.8


def overview(findings: Findings, record: Mapping[str, Any]) -> Contents:
    """Summarise the study for its page."""
    tally = _Tally(findings)
    for analysed in findings.analysed:
        tally.add(analysed)
    means, headline = tally.means(), tally.headline()
    if Kind.PATHWAY in means:
        means[Kind.PATHWAY]["well_supported"] = means[Kind.PATHWAY].index.isin(headline)
    values, measures = _tested(findings) if findings.comparison else _stored(findings, means)
    columns = ["sample", "enzymes", "promiscuous", "several_likely"]
    enzymes = pd.DataFrame(tally.enzymes, columns=columns).set_index("sample")
    arrangement, example = _arrangement(findings, values), _example(findings, values, tally.found)
    return Contents(
        findings, record, means, headline, enzymes, values, measures, arrangement, example
    )


class _Tally:
    """Sums over samples, which may be too many to hold at once."""

    def __init__(self, findings: Findings) -> None:
        self._findings, reference = findings, findings.reference
        shapes = {kind: (len(reference.ids(kind)), len(_FIGURES[kind])) for kind in _FIGURES}
        self._sums = {kind: np.zeros(shape) for kind, shape in shapes.items()}
        self._counts = {kind: np.zeros(shape) for kind, shape in shapes.items()}
        members = reference.links[PATHWAY_ORTHOLOGS]
        scored = findings.catalogue.labels[Kind.PATHWAY]["orthologs"].notna().to_numpy(float)
        self._own_genes = members.multiply(scored @ members == 1).tocsr()
        self._supported: dict[str, Flags] = {}
        self.found = {kind: np.zeros(len(reference.ids(kind))) for kind in _CATALYSIS}
        self.enzymes: list[tuple[str, int, int, int]] = []

    def add(self, analysed: Analysed) -> None:
        """Count one sample."""
        sample, reference = analysed.sample, self._findings.reference
        genes = sample.id_kind.node_kind
        present = _flags(reference, genes, reference.positions(genes, sample.ids.tolist()))
        self.found[genes] += present
        for kind, figures in _FIGURES.items():
            if scores := analysed.scores(kind):
                cells = np.column_stack([_figure(scores, name) for name in figures])
                self._sums[kind][scores.positions] += np.nan_to_num(cells)
                self._counts[kind][scores.positions] += np.isfinite(cells)
        if scores := analysed.scores(Kind.REACTION):
            links = reference.links[_CATALYSIS[genes]]
            likely = scores.positions[scores.columns["probability"] >= LIKELY]
            known = np.diff(links.indptr)[present]
            kept = (links @ _flags(reference, Kind.REACTION, likely))[present]
            self.enzymes.append(
                (sample.name, int((known > 0).sum()), int((known > 1).sum()), int((kept > 1).sum()))
            )
        if scores := analysed.scores(Kind.PATHWAY):
            own = (self._own_genes @ present)[scores.positions]
            firm = (own >= _OWN_GENES) | (_figure(scores, "coverage") >= _COVERAGE)
            kept = scores.positions[firm & (_figure(scores, "minpath") != 0)]
            self._supported[sample.name] = _flags(reference, Kind.PATHWAY, kept)

    def means(self) -> dict[Kind, pd.DataFrame]:
        """Each scored feature's labels and means, the highest first."""
        tables = {}
        for kind, counts in self._counts.items():
            if (scored := counts.any(axis=1)).any():
                labels = self._findings.catalogue.labels[kind].filter(["name", "subcategory"])
                # A reaction without a score has probability 0.
                over = (
                    len(self.enzymes) if kind is Kind.REACTION else np.where(counts, counts, np.nan)
                )
                means = pd.DataFrame(self._sums[kind] / over, labels.index, _FIGURES[kind])
                tables[kind] = (
                    labels.join(means)
                    .iloc[np.flatnonzero(scored)]
                    .sort_values(_FIGURES[kind], ascending=False, kind="stable")
                )
        return tables

    def headline(self) -> pd.Index:
        """The pathways that are supported in half the samples of some group."""
        ids, names = self._findings.reference.ids(Kind.PATHWAY), list(self._supported)
        flags = np.array(list(self._supported.values()), bool).reshape(len(names), len(ids))
        groups = pd.Series("all", names)
        if (comparison := self._findings.comparison) and comparison.groups:
            groups = comparison.depths.samples.query("used")["group"].reindex(names)
        shares = pd.DataFrame(flags, names).groupby(groups).mean()
        return ids[np.flatnonzero((shares.to_numpy() >= 0.5).any(axis=0))]


def _flags(reference: Reference, kind: Kind, positions: Ints) -> Flags:
    flags = np.zeros(len(reference.ids(kind)), bool)
    flags[positions[positions >= 0]] = True
    return flags


def _figure(scores: Scores, name: str) -> Floats:
    return scores.columns.get(name, np.full(len(scores.positions), np.nan))


def _tested(findings: Findings) -> tuple[dict[Kind, pd.DataFrame], dict[Kind, str]]:
    """The values that the comparison saw."""
    assert findings.comparison
    comparison, shown = findings.comparison, findings.clustering
    names = comparison.labels.index[drawn(len(comparison.labels), comparison.options.seed)]
    if shown and len(comparison.labels) > MOST_DRAWN:
        arranged = next(iter(shown.arrangements.values())).distances.index
        names = arranged.intersection(comparison.labels.index)
    measures = comparison.table.groupby("kind")["measure"].first()
    kinds = [kind for kind in _FIGURES if len(comparison.values.get(kind.lower(), ()))]
    return (
        {kind: comparison.values[kind.lower()][names] for kind in kinds},
        {kind: measures[kind.lower()] for kind in kinds},
    )


def _stored(
    findings: Findings, means: Mapping[Kind, pd.DataFrame]
) -> tuple[dict[Kind, pd.DataFrame], dict[Kind, str]]:
    """The study's own values, in the samples that are drawn."""
    analysed: Sequence[Analysed] = findings.analysed
    if len(analysed) > MOST_DRAWN:
        chosen = drawn(len(analysed), seed_of(findings))
        analysed = Spool((findings.analysed[at] for at in chosen), in_memory=0)
    shown = replace(findings, analysed=analysed)
    measures = {
        kind: next(name for name in _FIGURES[kind] if means[kind][name].notna().any())
        for kind in shown.kinds
    }
    return {kind: shown.wide(kind, name) for kind, name in measures.items()}, measures


def _arrangement(findings: Findings, values: Mapping[Kind, pd.DataFrame]) -> Arrangement | None:
    """By reaction probabilities where there are any. Fewer than three samples have no map."""
    if findings.clustering:
        every = findings.clustering.arrangements
        found = every.get("reaction_probability") or next(iter(every.values()), None)
        return found if found and len(found.distances) > 2 else None
    titles = {Kind.REACTION: TITLES["reaction_probability"], Kind.MODULE: "Modules (Euclidean)"}
    if findings.comparison or not (kind := next((k for k in titles if k in values), None)):
        return None
    table = values[kind].dropna(axis=1, how="all").dropna()
    distances = pdist(np.ascontiguousarray(table.to_numpy().T))
    if table.shape[1] < 3 or not distances.any():
        return None
    return arrange(titles[kind], distances, table.columns, Linkage.WARD)


def _example(
    findings: Findings, values: Mapping[Kind, pd.DataFrame], found: Mapping[Kind, Floats]
) -> tuple[str, list[str]] | None:
    """Of the common enzymes with a few reactions, the one whose reactions are most unlike."""
    if Kind.REACTION not in values:
        return None
    genes = max(found, key=lambda kind: found[kind].sum())
    links = findings.reference.link_table(_CATALYSIS[genes]).set_index("target")["source"]
    figure = values[Kind.REACTION].mean(axis=1)
    if findings.comparison:
        tests = strongest(findings.comparison, Kind.REACTION).drop_duplicates("id").set_index("id")
        figure = tests["weight"] * np.sign(tests["effect"])
    links = links[links.index.isin(figure.index)]
    spans = figure[links.index].groupby(links.to_numpy()).agg(["size", "min", "max"])
    spans["samples"] = pd.Series(found[genes], findings.reference.ids(genes))
    spans = spans[spans["size"].between(*_EXAMPLE_REACTIONS) & (spans["samples"] > 0)]
    if spans.empty:
        return None
    spans = spans[spans["samples"] >= _COMMON * spans["samples"].max()]
    enzyme = str((spans["max"] - spans["min"]).idxmax())
    return enzyme, links.index[links == enzyme].tolist()
