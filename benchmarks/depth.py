"""Whether depth passes for biology, and what each remedy costs in power.

    python -m benchmarks.depth DATA [SPLITS]

One group of a count cohort is split in two at random, and one half is thinned to a tenth of its
reads. For power, 100 well-covered KOs of that half are first made four times more or less common.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from benchmarks.cohort_results import REPLICATES, analysed, cohort_tables
from pathloom import Results
from pathloom.analysis.abundance.genes import DEFAULT_LENGTH_BP, Genes
from pathloom.analysis.comparison.clusters import permanova
from pathloom.analysis.comparison.design import Design
from pathloom.analysis.comparison.differences import differences
from pathloom.analysis.comparison.distances import functional_distances
from pathloom.model.comparison_options import ALPHA, ClusterOptions, CompareOptions, Depth
from pathloom.model.reference import Kind
from pathloom.model.results import Analysed
from pathloom.model.samples import Sample
from pathloom.model.units import Unit
from pathloom.workflow.cohort import Cohort
from pathloom.workflow.computing import computed
from pathloom.workflow.plan import prepared

GROUPS = (
    ("soil_deforestation", ("forest",)),
    ("soil_deforestation", ("forest", "deforested")),
    ("emobon_marine", ("water_column",)),
)
MOST_SAMPLES, PLANTED, WELL_COVERED_READS, FLOOR_READS = 30, 100, 200, 3
REMEDIES = {
    "none": CompareOptions(group="half", depth=Depth.NONE),
    "covariate": CompareOptions(group="half", depth=Depth.NONE, covariates=("log_depth",)),
    "detection floor": CompareOptions(group="half", depth=Depth.NONE),
    "common depth": CompareOptions(group="half"),
}


class Experiment:
    """One group of a cohort, with one sample of each set of replicates."""

    def __init__(self, data: Path, name: str, groups: tuple[str, ...]) -> None:
        counts, metadata = cohort_tables(data, name)
        metadata = metadata[metadata["group"].isin(groups)]
        if name in REPLICATES:
            metadata = metadata.drop_duplicates(list(REPLICATES[name]))
        self.counts = counts[metadata.index].sort_index()
        self.study = analysed(self.counts.iloc[:, :2], metadata.iloc[:2], unit="reads")
        self.genes = Genes.of(self.study.reference, self.study.study.settings)
        self.analyses = [prepared(self.genes, own) for own in self.study.options.values()]
        known = pd.Series(self.genes.length_bp, self.study.reference.ids(Kind.ORTHOLOG))
        self.lengths = known.reindex(self.counts.index, fill_value=DEFAULT_LENGTH_BP)

    def split(self, rng: np.random.Generator, *, plant: bool) -> tuple[pd.DataFrame, pd.Series]:
        """Counts in which every second sample is thinned, and the planted folds."""
        counts = self.counts[rng.permutation(self.counts.columns)[:MOST_SAMPLES]].copy()
        covered = counts.index[
            counts.quantile(0.1, axis=1, interpolation="lower") >= WELL_COVERED_READS
        ]
        ids = rng.choice(covered, PLANTED * plant, replace=False)
        folds = pd.Series(np.resize([4, 1 / 4], len(ids)), ids)
        chance = folds.reindex(counts.index, fill_value=1).to_numpy()[:, None] / 10
        counts.iloc[:, ::2] = rng.binomial(counts.iloc[:, ::2], chance)
        return counts, folds

    def units(
        self, counts: pd.DataFrame, rng: np.random.Generator
    ) -> Iterator[tuple[str, Unit, pd.DataFrame]]:
        """RPK uses lengths that Pathloom does not know: one for each KO, or one for each read."""
        rpk = counts.div(self.lengths * rng.lognormal(0, 0.3, len(counts)) / 1000, axis=0)
        yield "counts", Unit.READS, counts
        yield "per million", Unit.RELATIVE, (counts / counts.sum() * 1e6).round(3)
        yield "RPK", Unit.RPK, rpk.round(3)
        yield "RPK, no steps", Unit.RPK, rpk * rng.lognormal(0, 0.3 / np.sqrt(counts.clip(1)))

    def results(self, values: pd.DataFrame, unit: Unit, depth: pd.Series) -> Results:
        """The table as an analysed study."""
        like = self.study.analysed[0].sample

        def sample(at: int, own: pd.Series) -> Sample:
            half = "deep" if at % 2 else "thin"
            return replace(
                like,
                name=str(own.name),
                unit=unit,
                ids=own.index.to_numpy(str),
                values=own.to_numpy(float),
                metadata={"half": half, "log_depth": float(np.log(depth.iloc[at]))},
            )

        # Other units are only tried at a common depth, which analyses its own copies.
        analyses = self.analyses if unit is Unit.READS else []
        samples = (sample(at, own[own > 0]) for at, (_, own) in enumerate(values.items()))
        done: list[Analysed] = list(computed(((s, {}) for s in samples), self.genes, analyses, 1))
        return replace(self.study, analysed=done)

    def trial(self, seed: int, *, plant: bool) -> Iterator[dict[str, object]]:
        """Every remedy on counts, and the default in every unit."""
        rng = np.random.default_rng(seed)
        counts, folds = self.split(rng, plant=plant)
        depth = counts.sum()
        for name, unit, values in self.units(counts, rng):
            results = self.results(values, unit, depth)
            for remedy in REMEDIES if unit is Unit.READS else ["common depth"]:
                study = results
                if remedy == "detection floor":
                    seen = counts / depth >= FLOOR_READS / depth.min()
                    study = self.results(counts * seen, unit, depth)
                yield {"values": name, "remedy": remedy, **outcome(study, REMEDIES[remedy], folds)}


def outcome(study: Results, options: CompareOptions, folds: pd.Series) -> dict[str, float]:
    """With planted changes, the power; without, what is found."""
    cohort = Cohort.of(study, options, 1)
    design = Design.of(cohort.metadata, options)
    table = differences(cohort.features.values(), design, options.test, study.reference)
    if len(folds):
        found = table[table["q"] < ALPHA].set_index("id")["effect"]
        return {"power": float((found * np.log(folds)).gt(0).sum() / len(folds))}
    figures = {"any q<.05": table["q"].min() < ALPHA, "rows p<.05": (table["p"] < ALPHA).mean()}
    if options.covariates:
        return figures
    distances = functional_distances(cohort.features, cohort.genes, study.reference)
    halves, quick = design.predictor.to_numpy(str), ClusterOptions(permutations=99)
    p = np.array([permanova(squareform(each), halves, quick)[1] for each in distances.values()])
    return figures | {"PERMANOVA p<=.05": (p <= ALPHA).mean()}


def main(data: Path, splits: int) -> None:
    for name, groups in GROUPS:
        experiment = Experiment(data, name, groups)
        trials = [(seed, False) for seed in range(splits)]
        trials += [(seed, True) for seed in range(splits, splits + max(1, splits // 2))]
        rows = [row for seed, plant in trials for row in experiment.trial(seed, plant=plant)]
        means = pd.DataFrame(rows).groupby(["values", "remedy"], sort=False).mean()
        print(f"{name}: {' and '.join(groups)}\n{means.astype(float).round(3)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 4)
