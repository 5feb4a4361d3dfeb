import numpy as np
import pytest

from pathloom.analysis.comparison.reads import read_scale


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.resize([1, 0.1], (12, 1)) * rng.lognormal(2, 2.5, 3000))
    return counts[:, counts.any(axis=0)].astype(float)


def per_million(values):
    return (values / values.sum(axis=1, keepdims=True) * 1e6).round(3)


def reads_behind(values, fitted=slice(None)):
    scale = read_scale(values[fitted], np.ones(values.shape[1]), counted=False)
    return scale.basis, np.array([scale.reads(own)[0] for own in values])


def test_counts_per_million_give_back_their_reads(counts):
    basis, found = reads_behind(per_million(counts))
    assert basis == "recovered"
    assert found == pytest.approx(counts, rel=1e-3)


@pytest.mark.parametrize("fitted", [slice(None), slice(8)])
def test_tpm_gives_back_the_reads_of_rare_genes_of_unknown_length(counts, fitted):
    lengths = np.random.default_rng(1).lognormal(0, 0.4, counts.shape[1])
    _, found = reads_behind(per_million(counts / lengths), fitted)
    assert (found == counts)[(counts > 0) & (counts < 6)].mean() > 0.85


def test_values_without_steps_show_depth_by_their_floor(counts):
    values = per_million(counts * np.random.default_rng(1).lognormal(0, 0.3, counts.shape))
    basis, found = reads_behind(values)
    assert basis == "estimated"
    assert found.sum(axis=1) == pytest.approx(counts.sum(axis=1), rel=0.25)


def test_a_short_table_of_abundances_shows_no_depth():
    values = np.random.default_rng(0).lognormal(3, 1, (6, 40))
    assert read_scale(values, np.ones(40), counted=False) is None
