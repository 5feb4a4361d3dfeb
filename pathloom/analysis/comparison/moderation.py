"""Variance that very small groups borrow from features of like abundance, as limma's do."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from pathloom.model.arrays import Flags, Floats

SMALL_GROUP = 5
MOST_BORROWED_DF = 8
"""Real variances have longer tails than the model's. A firmer prior takes them for effects."""
_NEIGHBOURS = 201


class Prior(NamedTuple):
    """Each feature's borrowed variance, and how many degrees of freedom it counts for."""

    variance: Floats | float
    df: Floats | float


NO_PRIOR = Prior(0.0, 0.0)


def borrowed(baseline: Floats, other: Floats, smooth: Flags) -> Prior:
    """The median variance of the smooth features nearest in abundance, where both groups are small.

    A handful of samples says so little about a variance that, among thousands of tests, even a
    fourfold change is lost.
    """
    n, m = baseline.shape[1], other.shape[1]
    if max(n, m) > SMALL_GROUP or smooth.sum() < _NEIGHBOURS:
        return NO_PRIOR
    squares = n * baseline.var(axis=1) + m * other.var(axis=1)
    level = baseline.sum(axis=1) + other.sum(axis=1)
    order = np.flatnonzero(smooth)[np.argsort(level[smooth], kind="stable")]
    typical = pd.Series(squares[order]).rolling(_NEIGHBOURS, center=True, min_periods=1).median()
    variance = np.zeros(len(smooth))
    variance[order] = typical / stats.chi2.median(n + m - 2)
    varies = (variance > 0) & (squares > 0)
    if not varies.any():
        return NO_PRIOR
    df = _prior_df(np.log(squares[varies] / variance[varies]), n + m - 2)
    return Prior(variance, df * (variance > 0).astype(float))


def _prior_df(log_ratios: Floats, own_df: int) -> float:
    """The less variances scatter beyond their sampling error, the more they can borrow.

    Smyth (2004), section 6.2: var(log s^2) = trigamma(df / 2) + trigamma(prior df / 2).
    """
    excess = log_ratios.var() - special.polygamma(1, own_df / 2)
    if excess <= special.polygamma(1, MOST_BORROWED_DF / 2):
        return MOST_BORROWED_DF
    return optimize.brentq(
        lambda df: float(special.polygamma(1, df / 2) - excess), 1e-3, MOST_BORROWED_DF
    )
