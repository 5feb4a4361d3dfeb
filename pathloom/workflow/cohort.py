"""The samples that a comparison or a clustering works on: chosen, thinned and analysed again."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.comparison.depth import at_common_depth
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
from pathloom.workflow.computing import computed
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

    @classmethod
    def of(
        cls,
        results: Results,
        options: Selection,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Choose samples and, unless told not to, bring copies of them to a common depth."""
        by_name = {each.sample.name: each for each in results.analysed}
        everything = metadata_table({name: each.sample.metadata for name, each in by_name.items()})
        metadata, unlabelled = chosen(everything, options)
        if unlabelled:
            log.warning("Left out for missing metadata: %s.", listing(unlabelled, 50))
        genes = Genes.of(results.reference, results.study.settings)
        samples, reads, depths = at_common_depth(
            [by_name[name].sample for name in metadata.index],
            _groups(metadata, options),
            genes,
            options,
        )
        _explain(depths, options)
        analysed = [by_name[sample.name] for sample in samples]
        if depths.common is not None or not all(map(_is_scored, analysed)):
            analyses = [prepared(genes, _quick(own)) for own in results.options.values()]
            copies = computed(((s, {}) for s in samples), genes, analyses, thread_count(threads))
            analysed = list(progress(copies, "Analysing at a common depth", len(samples)))
        features = feature_tables(analysed, reads, results.reference)
        return cls(results, metadata.loc[reads.columns], features, depths)

    @property
    def genes(self) -> Features:
        """The KOs, or the EC numbers."""
        return self.features.get(Kind.ORTHOLOG) or self.features[Kind.ENZYME]


def needed(options: Selection) -> Collection[Kind]:
    """What must be pulled of a stored study. At a common depth, its scores play no part."""
    return (Kind.ORTHOLOG,) if options.depth is Depth.COMMON else EVERYTHING


def _is_scored(analysed: Analysed) -> bool:
    return any(result.scores for result in analysed.results.values())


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
