import numpy as np
import pytest

from pathloom.analysis.comparison.moderation import MOST_BORROWED_DF, borrowed


@pytest.mark.parametrize(("true_df", "expected"), [(2, 2), (5, 5), (500, MOST_BORROWED_DF)])
def test_the_prior_is_as_firm_as_the_variances_agree(true_df, expected):
    rng, features = np.random.default_rng(0), 20_000
    spread = np.sqrt(true_df / rng.chisquare(true_df, (features, 1)))
    values = rng.normal(rng.uniform(0, 1000, (features, 1)), spread, (features, 8))
    prior = borrowed(values[:, :4], values[:, 4:], np.ones(features, bool))
    assert prior.df == pytest.approx(expected, rel=0.1)
