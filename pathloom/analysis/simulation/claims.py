"""The claims of Sharon 2011, section 3, as tests on the measures of one or more seeds."""

from collections.abc import Mapping

import pandas as pd

from pathloom.analysis.simulation.measures import ESTIMATORS, TOP

NO_CORRELATION = 0.2
_QUARTER = TOP // 4


def claims(measures: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """In how many cases each claim holds. A case is a seed's metagenome, or its pair of them."""
    pairs = _mean_overlap(measures["differential"], 1, TOP)
    ranks = _mean_overlap(measures["ranking"], 1, TOP)
    abundant = _mean_overlap(measures["ranking"], 1, _QUARTER)
    scarce = _mean_overlap(measures["ranking"], TOP - _QUARTER + 1, TOP)
    r, rare = (_by_estimator(measures["correlation"][name]) for name in ("all", "rarest"))
    outcomes = {
        "Differences: intersection is best": _is_best(pairs, "intersection"),
        "Differences: independent beats read count": pairs["independent"] > pairs["read_count"],
        "Ranking: read count is worst": _is_best(-ranks, "read_count"),
        "Ranking: independent beats normalized": ranks["independent"] > ranks["normalized_count"],
        "Ranking, abundant pathways: independent beats intersection": (
            abundant["independent"] > abundant["intersection"]
        ),
        "Ranking, less abundant pathways: intersection is best": _is_best(scarce, "intersection"),
        "Pearson: read count has no correlation": r["read_count"].abs() < NO_CORRELATION,
        "Pearson: independent is at least normalized": r["independent"] >= r["normalized_count"],
        "Pearson: intersection is at least normalized": r["intersection"] >= r["normalized_count"],
        "Pearson, rarest pathways: intersection is best": _is_best(rare, "intersection"),
    }
    return pd.DataFrame(
        [(held.sum(), len(held)) for held in outcomes.values()],
        pd.Index(outcomes, name="claim"),
        ["holds", "cases"],
    )


def _mean_overlap(ranking: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    by_m = ranking["overlap"].unstack("m")
    return _by_estimator(by_m.loc[:, first:last].mean(axis=1))


def _by_estimator(values: pd.Series[float]) -> pd.DataFrame:
    """The cases in which every estimator has a figure."""
    return values.unstack("estimator").reindex(columns=ESTIMATORS).dropna()


def _is_best(scores: pd.DataFrame, estimator: str) -> pd.Series[bool]:
    return scores[estimator] > scores.drop(columns=estimator).max(axis=1)
