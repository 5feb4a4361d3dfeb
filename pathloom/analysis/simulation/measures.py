"""How close estimates come to a simulation's truth (Sharon 2011, section 2.6)."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from pathloom.analysis.abundance.estimates import AbundanceAnalysis
from pathloom.analysis.abundance.gene_sets import shares
from pathloom.analysis.simulation.metagenomes import Simulation
from pathloom.model.arrays import Floats, Ints
from pathloom.model.options import AbundanceOptions
from pathloom.model.reference import Kind
from pathloom.model.samples import IdKind, Sample
from pathloom.model.units import Unit

ESTIMATORS = ("read_count", "normalized_count", "independent", "intersection")
TOP, RAREST = 100, 150


def measure(simulation: Simulation, options: AbundanceOptions) -> dict[str, pd.DataFrame]:
    """Estimate every metagenome, and give the tables of measures by name.

    An estimator that has no figure for a metagenome has no rows for it.
    """
    analysis = AbundanceAnalysis(simulation.pathways.genes, options)
    truths = {name: simulation.truth[name].to_numpy(float) for name in simulation.reads}
    figures = {name: _figures(analysis, simulation.reads[name]) for name in truths}
    estimates = {
        (name, estimator): (shares(truths[name]), found[f"{estimator}_share"])
        for name, found in figures.items()
        for estimator in ESTIMATORS
        if f"{estimator}_share" in found
    }
    differences = {
        (f"{one}-{other}", estimator): np.abs(
            np.subtract(estimates[one, estimator], estimates[other, estimator])
        )
        for one, other in combinations(truths, 2)
        for estimator in ESTIMATORS
        if (one, estimator) in estimates and (other, estimator) in estimates
    }
    return {
        "correlation": pd.DataFrame(
            [correlations(*pair) for pair in estimates.values()],
            pd.MultiIndex.from_tuples(estimates, names=["metagenome", "estimator"]),
        ),
        "ranking": pd.concat(
            {key: ranking(*pair) for key, pair in estimates.items()},
            names=["metagenome", "estimator"],
        ),
        "differential": pd.concat(
            {key: ranking(*pair) for key, pair in differences.items()}, names=["pair", "estimator"]
        ),
        "intervals": pd.DataFrame(
            [intervals(truths[name], found) for name, found in figures.items()],
            pd.Index(figures, name="metagenome"),
            ["coverage", "width", "converged"],
            dtype=float,
        ),
    }


def ranking(truth: Floats, estimate: Floats) -> pd.DataFrame:
    """For each m: the share of the true top m in the estimated top m, and its tail (eq. 11)."""
    m = np.arange(1, min(TOP, len(truth)) + 1)
    enters = np.maximum(_ranks(truth, 0), _ranks(estimate, 1))
    common = np.cumsum(np.bincount(enters, minlength=len(truth)))[: len(m)]
    tail = hypergeom.sf(common - 1, len(truth), m, m)
    return pd.DataFrame({"overlap": common / m, "p": tail}, pd.Index(m, name="m"))


def correlations(truth: Floats, estimate: Floats) -> dict[str, float]:
    """Pearson's r over all pathways, and over the 150 that are truly rarest."""
    rare = _ranks(truth, 0) >= len(truth) - RAREST
    return {
        "all": np.corrcoef(truth, estimate)[0, 1],
        "rarest": np.corrcoef(truth[rare], estimate[rare])[0, 1],
    }


def intervals(truth: Floats, figures: Mapping[str, Floats]) -> dict[str, float]:
    """How many intersection intervals hold the truth, how wide they are, and how many converged."""
    if "intersection" not in figures:
        return {}
    low, high = figures["intersection_low"], figures["intersection_high"]
    return {
        "coverage": ((low <= truth) & (truth <= high)).mean(),
        "width": (high - low).mean(),
        "converged": figures["converged"].mean(),
    }


def _ranks(values: Floats, tie_seed: int) -> Ints:
    """0 for the largest. Ties fall at random, since the order of ids follows pathway size."""
    ties = np.random.default_rng(tie_seed).random(len(values))
    return np.argsort(np.lexsort((ties, -values)))


def _figures(analysis: AbundanceAnalysis, reads: pd.Series[int]) -> Mapping[str, Floats]:
    found = reads[reads > 0]
    ids, values = found.index.to_numpy(str), np.asarray(found, float)
    sample = Sample(str(reads.name), IdKind.KO, Unit.READS, ids, values)
    return analysis(sample).scores[Kind.PATHWAY].columns
