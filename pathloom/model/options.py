"""What users can choose. Light to import, because the command line needs it at once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pathloom.model.errors import PathloomError

MAX_BETA = 20


class Model(StrEnum):
    """A model of which reactions a sample has."""

    CONTEXT = "context"
    JIAO2013 = "jiao2013"


class Method(StrEnum):
    """How reaction probabilities are computed."""

    EXACT = "exact"
    MCMC = "mcmc"


class Noise(StrEnum):
    """How far the intersection model expects a gene to stray from its mean."""

    SCATTER = "scatter"
    POISSON = "poisson"


class Step(StrEnum):
    """A part of the analysis that can be skipped."""

    REACTIONS = "reactions"
    ABUNDANCE = "abundance"
    INTERSECTION = "intersection"
    MINPATH = "minpath"


def choose[Choice: StrEnum](choices: type[Choice], value: str) -> Choice:
    """The member with this value, in any letter case."""
    try:
        return choices(value.lower())
    except ValueError:
        name, valid = choices.__name__.lower(), ", ".join(choices)
        raise PathloomError(f"Unknown {name} {value!r}. Choose from: {valid}.") from None


def _require(name: str, value: float, least: float, most: float = math.inf) -> None:
    if not least <= value <= most:
        allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise PathloomError(f"The option {name} must be {allowed}, not {value}.")


@dataclass(frozen=True)
class ChainOptions:
    """The reaction sampler: each chain takes `burn_in` steps, then keeps every `thin`th."""

    chains: int = 4
    burn_in: int = 1_000_000
    thin: int = 10_000
    draws: int = 1_000

    def __post_init__(self) -> None:
        _require("chains", self.chains, 1, 64)
        _require("burn-in", self.burn_in, 0)
        _require("thin", self.thin, 1)
        _require("draws", self.draws, 10, 200_000 // self.chains)


@dataclass(frozen=True)
class ReactionOptions(ChainOptions):
    """How reaction probabilities are inferred.

    Attributes:
        beta: The cost of a compound.
        stray_share: In the context model, the share of a sample's reads at which an enzyme is as
            likely to be absent as present.
    """

    model: Model = Model.CONTEXT
    method: Method = Method.EXACT
    beta: float = 1.0
    stray_share: float = 3e-5
    curation: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "model", choose(Model, self.model))
        object.__setattr__(self, "method", choose(Method, self.method))
        object.__setattr__(self, "beta", float(self.beta))
        object.__setattr__(self, "stray_share", float(self.stray_share))
        _require("beta", self.beta, 0, MAX_BETA)
        _require("stray-share", self.stray_share, 0, 0.01)
        _require("seed", self.seed, 0, 2**63 - 1)


@dataclass(frozen=True)
class AbundanceOptions:
    """How pathways and modules are estimated.

    `max_sweeps` is where a chain of the intersection model gives up on converging.
    """

    all_pathways: bool = False
    intersection: bool = True
    minpath: bool = True
    noise: Noise = Noise.SCATTER
    max_sweeps: int = 16_000
    curation: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "noise", choose(Noise, self.noise))
        _require("max-sweeps", self.max_sweeps, 1_000)
        _require("seed", self.seed, 0, 2**63 - 1)


type AnyOptions = ReactionOptions | AbundanceOptions


class CustomModule(NamedTuple):
    """A user's module, defined in KEGG's syntax."""

    id: str
    name: str
    definition: str


@dataclass(frozen=True)
class StudySettings:
    """What a study remembers, so that all its samples are treated alike.

    Attributes:
        lengths: Gene lengths in bases, by KO, that override the reference's.
        markers: Single-copy KOs. With none given, the reference's are used.
    """

    read_length: int = 150
    min_overlap: int = 50
    lengths: Mapping[str, float] = field(default_factory=dict)
    markers: tuple[str, ...] = ()
    modules: tuple[CustomModule, ...] = ()

    def __post_init__(self) -> None:
        _require("read-length", self.read_length, 1)
        _require("min-overlap", self.min_overlap, 0, self.read_length)
