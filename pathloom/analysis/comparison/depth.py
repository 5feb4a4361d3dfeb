"""Copies of samples, drawn down to one sequencing depth."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from pathloom.analysis.abundance.genes import DEFAULT_LENGTH_BP, Genes
from pathloom.analysis.comparison.reads import ReadScale, read_scale
from pathloom.analysis.protocol import random_stream
from pathloom.model.arrays import Floats, Texts
from pathloom.model.comparison import Depths
from pathloom.model.comparison_options import Depth, Selection
from pathloom.model.errors import PathloomError, listing
from pathloom.model.reference import Kind
from pathloom.model.samples import Sample
from pathloom.model.units import Unit

SHALLOW = 1 / 20
"""A sample below this share of the lower quartile of depth would cost the others too much."""
_THINNING = 2
_SAMPLES_FOR_A_SCALE = 400


def all_ids(samples: Iterable[Sample]) -> Texts:
    """The sorted ids that any of the samples has."""
    found: set[str] = set()
    for sample in samples:
        found.update(sample.ids.tolist())
    return np.array(sorted(found), str)


def laid_out(sample: Sample, ids: Texts, values: Floats | None = None) -> Floats:
    """The sample's values, or others in their place, over these sorted ids."""
    cells = np.zeros(len(ids))
    cells[ids.searchsorted(sample.ids)] = sample.values if values is None else values
    return cells


class Thinning:
    """Brings samples to a common depth, one at a time. `samples` goes through them anew.

    Each read is kept with the same chance, so that a copy is what a shallower run would have
    given. Labels play no part. Where depth is unknown, every value counts as one read.
    """

    def __init__(
        self,
        samples: Callable[[], Iterable[Sample]],
        groups: pd.Series,
        genes: Genes,
        options: Selection,
    ) -> None:
        _require_alike(samples())
        self._ids, self._seed = all_ids(samples()), options.seed
        some = islice(samples(), 0, None, -(-len(groups) // _SAMPLES_FOR_A_SCALE))
        self._scale = _scale(list(some), self._ids, genes)
        self._kept_reads = np.zeros(len(self._ids))
        sizes = [(self._reads(each)[0].sum(), len(each.ids)) for each in samples()]
        facts = pd.DataFrame(sizes, groups.index, ["depth", "ids"]).assign(used=True)
        facts.insert(0, "group", groups)
        if self._scale is None:
            self.depths = Depths(facts.assign(depth=np.nan), "unknown", None)
            return
        depth, least, thin = facts["depth"], options.min_depth, options.depth is Depth.COMMON
        if least is None:
            least = SHALLOW * depth.quantile(0.25) if thin else 0
        if depth.max() < least:
            raise PathloomError(
                f"No sample has {least:,.0f} reads; the deepest has {depth.max():,.0f}. "
                "Lower --min-depth."
            )
        common = float(depth[depth >= least].min()) if thin else None
        self.depths = Depths(facts.assign(used=depth >= least), self._scale.basis, common)

    def copy(self, sample: Sample) -> Sample:
        """The sample at the common depth, or as it is if there is none."""
        counts, worth = self._reads(sample)
        if (common := self.depths.common) is not None:
            counts = thinned(counts, common, random_stream(self._seed, sample, _THINNING))
            found = counts > 0
            ids, values = self._ids[found], (counts * worth)[found]
            sample = replace(sample, ids=ids, values=values, taxa=None, total_reads=None)
        self._kept_reads += counts
        return sample

    @property
    def reads(self) -> pd.Series:
        """Each id's reads in all the copies so far."""
        return pd.Series(self._kept_reads, self._ids)

    def _reads(self, sample: Sample) -> tuple[Floats, Floats]:
        values = laid_out(sample, self._ids)
        return self._scale.reads(values) if self._scale else (np.sign(values), values)


def thinned_taxa(values: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Taxa by samples at the depth of the shallowest, where the values show their reads."""
    by_sample = values.to_numpy().T
    if not (scale := read_scale(by_sample, np.ones(len(values)), counted=False)):
        return values
    reads = [scale.reads(own)[0] for own in by_sample]
    depth, rng = min(map(np.sum, reads)), np.random.default_rng([seed, _THINNING])
    counts = np.array([thinned(own, depth, rng) for own in reads])
    return pd.DataFrame(counts.T, values.index, values.columns)


def thinned(counts: Floats, depth: float, rng: np.random.Generator) -> Floats:
    """Keep each read with the chance that leaves `depth` of them on average."""
    return rng.binomial(counts.astype(np.int64), depth / counts.sum()).astype(float)


def _scale(samples: Sequence[Sample], ids: Texts, genes: Genes) -> ReadScale | None:
    if (unit := samples[0].unit) in (Unit.GENOME, Unit.PRESENCE):
        return None
    positions = genes.reference.positions(Kind.ORTHOLOG, ids.tolist())
    lengths = np.append(genes.length_bp, DEFAULT_LENGTH_BP)[positions]
    per_read = DEFAULT_LENGTH_BP / lengths if unit is Unit.RPK else np.ones(len(lengths))
    values = np.array([laid_out(sample, ids) for sample in samples])
    return read_scale(values, per_read, counted=unit is Unit.READS)


def _require_alike(samples: Iterable[Sample]) -> None:
    names: dict[str, list[str]] = {}
    for sample in samples:
        kind = f"{'predicted ' * sample.predicted}{sample.unit} of {sample.id_kind}s"
        names.setdefault(kind, []).append(sample.name)
    if len(names) > 1:
        kinds = "; ".join(f"{kind}: {listing(own, 3)}" for kind, own in names.items())
        raise PathloomError(
            f"The samples have mixed units, which would pass for biology ({kinds}). Choose one "
            "kind with --where, or load them again in one unit with --unit and --replace."
        )
