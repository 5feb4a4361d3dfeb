"""The abundance analysis of a sample: genes, pathways and modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathloom.analysis.abundance.carriers import carriers
from pathloom.analysis.abundance.carriers_fit import CONSTANTS
from pathloom.analysis.abundance.gene_sets import GeneSets, shares
from pathloom.analysis.abundance.genes import Genes, Profile, profile
from pathloom.analysis.abundance.intersection import intersection
from pathloom.analysis.abundance.minpath import minpath
from pathloom.analysis.abundance.module_logic import ModuleLogic
from pathloom.analysis.abundance.selection import (
    module_sets,
    module_trees,
    pathway_sets,
)
from pathloom.analysis.protocol import random_stream
from pathloom.model.arrays import Flags, checksum
from pathloom.model.options import AbundanceOptions
from pathloom.model.reference import CUSTOM_CATEGORY, Kind
from pathloom.model.results import SampleResult, Scores
from pathloom.model.samples import IdKind, Plain, Sample
from pathloom.model.units import Unit

_METHOD_VERSION = 1
_NEARLY_ALL = 0.95

Columns = dict[str, NDArray[Any]]


class AbundanceAnalysis:
    """Gives a sample's genes, pathways and modules every estimate that its unit allows."""

    name = "abundance"

    def __init__(self, genes: Genes, options: AbundanceOptions) -> None:
        self.genes, self.options, reference = genes, options, genes.reference
        self.trees = module_trees(reference)
        self.pathways = pathway_sets(reference, options.all_pathways)
        self.modules = module_sets(reference, self.trees)
        category = reference.nodes[Kind.MODULE]["category"]
        fitted = {
            id_: own
            for id_, own in CONSTANTS.modules.items()
            if category.get(id_) != CUSTOM_CATEGORY
        }
        self.constants = CONSTANTS._replace(modules=fitted)
        self._logic: dict[str | None, ModuleLogic] = {}
        self.method_checksum = checksum(_METHOD_VERSION, self.constants, options)
        self._shared_inputs = checksum(
            _METHOD_VERSION,
            self.constants,
            options,
            reference.ids(Kind.ORTHOLOG).to_numpy(),
            genes.window_bp,
            genes.measured,
            genes.markers,
            reference.ids(Kind.PATHWAY)[self.pathways.positions].to_numpy(),
            self.pathways.sizes,
            self.pathways.members.indices.astype(np.int64),
            self.trees,
        )

    def logic(self, newest_ortholog: str | None) -> ModuleLogic:
        """The modules as an annotator whose database ends at this KO sees them."""
        if newest_ortholog not in self._logic:
            trees, reference = list(self.trees.values()), self.genes.reference
            self._logic[newest_ortholog] = ModuleLogic.of(trees, reference, newest_ortholog)
        return self._logic[newest_ortholog]

    def inputs_checksum(self, sample: Sample) -> str:
        own = (sample.checksum, sample.newest_ortholog, sample.total_reads)
        return checksum(self._shared_inputs, own)

    def __call__(self, sample: Sample) -> SampleResult:
        if sample.id_kind is not IdKind.KO:
            return SampleResult(self.inputs_checksum(sample), {}, {})
        found, logic = profile(sample, self.genes), self.logic(sample.newest_ortholog)
        every = np.ones(len(self.pathways.positions), bool)
        pathways = self._estimates(self.pathways, every, sample, found)
        if self.options.minpath:
            pathways["minpath"] = minpath(self.pathways, found).astype(float)
        modules = self._estimates(self.modules, logic.assessable, sample, found)
        modules |= self._module_figures(logic, found)
        scores = {
            Kind.PATHWAY: Scores(self.pathways.positions, pathways),
            Kind.MODULE: Scores(self.modules.positions, modules),
        }
        summary = self._summary(sample, found, scores)
        return SampleResult(self.inputs_checksum(sample), scores, summary)

    def _estimates(self, sets: GeneSets, shown: Flags, sample: Sample, found: Profile) -> Columns:
        """The paper's four estimators, each also as a share of its sum over the `shown` sets."""
        blank = np.where(shown, 0.0, np.nan)
        columns: Columns = {"coverage": sets.coverage(found) + blank}
        if found.unit is Unit.PRESENCE:
            return columns
        counts, density = sets.read_count(found) + blank, sets.mean_density(found) + blank
        columns |= {
            "read_count": counts,
            "read_count_share": shares(counts),
            "normalized_count": counts / sets.sizes,
            "normalized_count_share": shares(counts / sets.sizes),
            "independent_share": shares(density),
        }
        if found.scale is None:
            return columns
        columns["independent"] = independent = density / found.scale.per_genome
        if self.options.intersection and shown.any():
            options = self.options
            rng = random_stream(options.seed, sample, int(sets is self.modules))
            mean, low, high, mixing = intersection(
                sets, found, found.scale, rng, noise=options.noise, max_sweeps=options.max_sweeps
            )
            figures = {
                "intersection": mean,
                "intersection_share": shares(mean + blank),
                "intersection_low": low,
                "intersection_high": high,
                **mixing._asdict(),
                "converged": mixing.converged,
                "saturated": (independent > 1) | (mean > _NEARLY_ALL),
            }
            columns |= {name: values + blank for name, values in figures.items()}
        return columns

    def _module_figures(self, logic: ModuleLogic, found: Profile) -> Columns:
        completeness = logic.completeness(found.values > 0)
        columns: Columns = {
            "completeness": completeness.share,
            "steps_missing": completeness.steps_missing,
            "missing": np.array(completeness.missing, object),
            "not_assessable": np.array(logic.not_assessable, object),
        }
        if found.unit is not Unit.PRESENCE:
            curve = self.constants.curve
            level = logic.level(found.density, -curve.weakest, curve.overlap)
            columns["relative_abundance"] = shares(level)
        if found.scale:
            estimates = carriers(logic, list(self.trees), found, found.scale, self.constants)
            columns |= zip(("carriers", "carriers_low", "carriers_high"), estimates, strict=True)
        return columns

    def _summary(
        self, sample: Sample, found: Profile, scores: dict[Kind, Scores]
    ) -> dict[str, Plain]:
        summary: dict[str, Plain] = {
            "markers_found": int((found.values[self.genes.markers] > 0).sum())
        }
        summary["modules_partly_unseen"] = sum(
            map(bool, self.logic(sample.newest_ortholog).not_assessable)
        )
        if sample.unit.grows_with_length:
            measured = found.values[self.genes.measured].sum() / sample.values.sum()
            summary["default_length_share"] = max(0.0, float(1 - measured))
        if found.scale:
            summary["scale"], summary["scale_error"], summary["marker_scatter"] = found.scale
            if sample.total_reads and sample.unit is Unit.READS:
                summary["genome_size_bp"] = sample.total_reads / found.scale.per_genome  # eq. 5
        for kind, scored in scores.items():
            if "converged" in scored.columns:
                unsettled = int((scored.columns["converged"] == 0).sum())
                summary[f"{kind.lower()}s_not_converged"] = unsettled
        return summary
