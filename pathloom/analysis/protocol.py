"""What every per-sample analysis offers."""

from typing import Protocol

import numpy as np

from pathloom.model.options import AnyOptions
from pathloom.model.results import SampleResult
from pathloom.model.samples import Sample


class Analysis(Protocol):
    """An analysis prepared for one reference, study and set of options."""

    @property
    def name(self) -> str: ...

    @property
    def options(self) -> AnyOptions: ...

    @property
    def method_checksum(self) -> str:
        """Identifies the method with its constants and options."""

    def inputs_checksum(self, sample: Sample) -> str:
        """Changes whenever anything that the sample's result depends on does."""

    def __call__(self, sample: Sample) -> SampleResult: ...


def random_stream(seed: int, sample: Sample, *purpose: int) -> np.random.Generator:
    """A generator that depends on the seed and the sample's own data, and on nothing else."""
    return np.random.default_rng([seed, int(sample.checksum, 16), *purpose])
