"""The samples that a comparison or a clustering works on: chosen, thinned and analysed again."""

import logging
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.comparison.depth import Thinning
from pathloom.analysis.comparison.design import chosen
from pathloom.analysis.comparison.features import Features, feature_tables
from pathloom.analysis.comparison.metadata import column, is_numeric, labels, metadata_table
from pathloom.model.comparison import Depths
from pathloom.model.comparison_options import Depth, Selection
from pathloom.model.errors import listing
from pathloom.model.options import AbundanceOptions, AnyOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind
from pathloom.model.results import Analysed
from pathloom.report.results import Results
from pathloom.report.spool import Spool
from pathloom.workflow.computing import Job, computed
from pathloom.workflow.parallel import thread_count
from pathloom.workflow.plan import prepared
from pathloom.workflow.round_trip import EVERYTHING

log = logging.getLogger(__name__)

_MOST_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Cohort:
    """The metadata and features of the samples in use. The study's own results are untouched."""

    results: Results
    metadata: pd.DataFrame
    features: Mapping[Kind, Features]
    depths: Depths
    threads: int

    @classmethod
    def of(
        cls,
        results: Results,
        options: Selection,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Choose samples and, unless told not to, bring copies of them to a common depth."""
        facts = {each.sample.name: each.sample.metadata for each in results.analysed}
        metadata, unlabelled = chosen(metadata_table(facts), options)
        if unlabelled:
            log.warning("Left out for missing metadata: %s.", listing(unlabelled, 50))
        genes, threads = Genes.of(results.reference, results.study.settings), thread_count(threads)

        def among(names: pd.Index) -> Iterator[Analysed]:
            return (each for each in results.analysed if each.sample.name in names)

        thinning = Thinning(
            lambda: (each.sample for each in among(metadata.index)),
            _groups(metadata, options),
            genes,
            options,
        )
        _explain(depths := thinning.depths, options)
        used = metadata[depths.samples["used"]]

        def job(each: Analysed) -> Job:
            """Stored results serve if nothing is drawn down, and they came with their scores."""
            serves = depths.common is None and any(own.scores for own in each.results.values())
            return thinning.copy(each.sample), each.results if serves else {}

        analyses = [prepared(genes, _quick(own)) for own in results.options.values()]
        copies = computed(map(job, among(used.index)), genes, analyses, threads)
        analysed = Spool(progress(copies, "Preparing the samples' copies", len(used)))
        features = feature_tables(analysed, thinning.reads, results.reference)
        return cls(results, used, features, depths, threads)

    @property
    def genes(self) -> Features:
        """The KOs, or the EC numbers."""
        return self.features.get(Kind.ORTHOLOG) or self.features[Kind.ENZYME]


def needed(options: Selection) -> Collection[Kind]:
    """What must be pulled of a stored study. At a common depth, its scores play no part."""
    return (Kind.ORTHOLOG,) if options.depth is Depth.COMMON else EVERYTHING


def _groups(metadata: pd.DataFrame, options: Selection) -> pd.Series:
    """Depth is shown by group; a measurement has too many values for that."""
    if options.group is not None:
        values = column(metadata, options.group)
        if not (is_numeric(values) and values.nunique() > _MOST_LEVELS):
            return labels(values)
    return pd.Series("all", metadata.index)


def _quick(options: AnyOptions) -> AnyOptions:
    """Without the estimates that are slow and are not compared."""
    if isinstance(options, AbundanceOptions):
        return replace(options, intersection=False, minpath=False)
    return options


def _explain(depths: Depths, options: Selection) -> None:
    if depths.left_out:
        shallow = depths.samples.loc[depths.left_out, "depth"]
        names = listing((f"{name} ({depth:,.0f})" for name, depth in shallow.items()), len(shallow))
        log.warning("Left out as too shallow, with their reads: %s. See --min-depth.", names)
    if depths.common is not None:
        log.info(
            "Copies of the samples were drawn down to %s reads (%s). Stored results are unchanged.",
            f"{depths.common:,.0f}",
            depths.basis,
        )
    elif options.depth is Depth.COMMON:
        log.info("These values do not show sequencing depth, so they are used as they are.")
