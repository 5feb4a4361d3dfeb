"""The reads behind a table's values.

Counts per million, RPK and TPM are all `reads x a factor of the sample x a factor of the gene`.
Rare genes are seen once, twice or three times, so the steps between the smallest values give
both factors away.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pathloom.model.arrays import Floats

_OFF_STEP = 0.1
_ROUNDING = 0.01
"""How far a file's few digits may move a value."""
_ON_STEPS = 0.7
"""The share of small values that must lie on steps. By chance, a fifth do."""
_FINEST_DIVISION = 6
_FLOOR_SHARE, _FLOOR_SPAN = 0.3, 3
_FEWEST_IDS = 200
"""With fewer ids, a sample's smallest values say nothing about what it could detect."""


class ReadScale(NamedTuple):
    """What one read adds to a value: `by_sample` of the sample's values, times the gene's factor.

    Attributes:
        basis: How that is known: `counted`, `recovered` or `estimated`.
        typical: The median of `by_sample`.
    """

    basis: str
    by_sample: Callable[[Floats], float]
    by_gene: Floats | float
    typical: float

    def reads(self, values: Floats) -> tuple[Floats, Floats]:
        """A sample's whole counts, and the worth of each read on a scale common to all."""
        scaled = values / self.by_sample(values)
        counts = np.maximum((scaled / self.by_gene).round(), values > 0)
        return counts, scaled * self.typical / np.maximum(counts, 1)


def read_scale(values: Floats, per_read: Floats, *, counted: bool) -> ReadScale | None:
    """The scale that some samples by ids show, if any. It holds for others like them.

    `per_read` is what a read is expected to add to each id, up to a factor.
    """

    def smallest(own: Floats) -> float:
        return float(own[own > 0].min())

    def floor(own: Floats) -> float:
        return _floor((own / per_read)[own > 0])

    def each(by_sample: Callable[[Floats], float]) -> Floats:
        return np.array([[by_sample(own)] for own in values])

    found, least = np.where(values > 0, values, np.nan), each(smallest)
    if counted or ((values == values.round()).all() and (least == 1).all()):
        return ReadScale("counted", lambda _: 1.0, 1.0, 1.0)
    if _on_steps(found / least):
        return ReadScale("recovered", smallest, 1.0, float(np.median(least)))
    if np.median((values > 0).sum(axis=1)) < _FEWEST_IDS:
        return None
    floors = each(floor)
    step = _sample_step(found, floors)
    steps_by_floor = float(np.nanmedian(each(step) / floors))

    def step_or_floor(own: Floats) -> float:
        return known if np.isfinite(known := step(own)) else floor(own) * steps_by_floor

    factors, seen = each(step_or_floor), values.any(axis=0)
    scaled = found[:, seen] / factors
    rare = scaled[:, np.isnan(scaled).any(axis=0)]
    if not _on_steps(rare / np.nanmin(rare, axis=0)):
        return ReadScale("estimated", floor, per_read, float(np.median(floors)))
    told = _gene_factors(scaled, per_read[seen])
    by_gene = per_read * np.median(told / per_read[seen])
    by_gene[seen] = told
    return ReadScale("recovered", step_or_floor, by_gene, float(np.median(factors)))


def _floor(values: Floats) -> float:
    """The value of one read where steps are blurred: where the density of values sets in.

    Of the values below three times the floor, 30% are below the floor. A fixed quantile would
    lie among single reads in a shallow sample, and among double ones in a deep sample.
    """
    ordered = np.sort(values)
    at = len(ordered) // 20
    for _ in range(6):
        at = int(_FLOOR_SHARE * ordered.searchsorted(_FLOOR_SPAN * ordered[at]))
    return float(ordered[at])


def _on_steps(multiples: Floats) -> bool:
    """Whether the small multiples above the first are whole numbers."""
    small = multiples[(multiples > 1.2) & (multiples < 5.2)]
    whole = np.abs(small - small.round()) < _OFF_STEP
    return len(small) >= 10 and float(whole.mean()) > _ON_STEPS


def _sample_step(found: Floats, floor: Floats) -> Callable[[Floats], float]:
    """The smallest values of a shallow sample are single reads. Divided by them, the same genes'
    values in another sample are multiples of its factor."""
    depth = np.nansum(found, axis=1) / floor[:, 0]
    anchor = found[np.argsort(depth)[len(depth) // 4]]
    singles = anchor <= np.nanquantile(anchor, 0.15)
    return lambda own: _common_step(own[singles] / anchor[singles])


def _common_step(values: Floats) -> float:
    """The largest of the values of which about as many are multiples as of any."""
    lowest = np.sort(values[values > 0])[:100]
    if not len(lowest):
        return np.nan
    multiples = lowest / lowest[:, None]
    fits = (np.abs(multiples - multiples.round()) < _OFF_STEP) & (multiples > 0.5)
    best = np.flatnonzero(fits.sum(axis=1) >= 0.8 * fits.sum(axis=1).max())[-1]
    return float(np.median(lowest[fits[best]] / multiples[best, fits[best]].round()))


def _gene_factors(scaled: Floats, per_read: Floats) -> Floats:
    """A gene's smallest value is some small number of reads: take the likeliest.

    It must leave the gene's other values whole. A finer step fits too, but spreads the chance of
    each value thinner, and the step should be near what the gene's length leads one to expect.
    """
    least, seen = np.nanmin(scaled, axis=0), np.isfinite(scaled).sum(axis=0)
    logs = np.log(least / per_read)
    is_rare = seen < len(scaled)
    singles = logs[is_rare & (seen > 1)]
    singles = singles if len(singles) else logs
    centre = np.median(singles)
    spread = np.clip(1.5 * np.median(np.abs(singles - centre)), 0.05, 0.6)
    expected = per_read * np.exp(centre)
    steps = least / np.arange(1, _FINEST_DIVISION + 1)[:, None]
    costs = np.empty_like(steps)
    for division, step in enumerate(steps, start=1):
        multiples = scaled / step
        off = np.abs(multiples - multiples.round()) > _OFF_STEP + _ROUNDING * multiples
        surprise = 2 * np.log1p((np.log(step / expected) / spread) ** 2 / 3)
        cost = np.minimum(seen, 3) * np.log(division) + surprise
        costs[division - 1] = np.where(off.any(axis=0), np.inf, cost)
    best = steps[costs.argmin(axis=0), np.arange(len(least))]
    # A gene that no sample lacks has many reads, and any step that fits it may do so by luck.
    has_step = np.isfinite(costs).any(axis=0) & (best < np.where(is_rare, 8, 2) * expected)
    if (told := has_step & is_rare).any():
        expected = per_read * np.median(best[told] / per_read[told])
    factors: Floats = np.where(has_step, best, expected)
    return factors
