"""What users can choose when they compare or cluster samples. Light to import."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from pathloom.model.errors import PathloomError
from pathloom.model.options import choose

ALPHA = 0.05


class Depth(StrEnum):
    """What is done about unequal sequencing depth."""

    COMMON = "common"
    NONE = "none"


class Test(StrEnum):
    """Which test gives `p`. `guarded` is Welch's, raised where its assumptions fail."""

    GUARDED = "guarded"
    WELCH = "welch"
    STUDENT = "student"
    FISHER = "fisher"


class Linkage(StrEnum):
    """How clusters are joined."""

    WARD = "ward"
    AVERAGE = "average"
    COMPLETE = "complete"
    SINGLE = "single"
    WEIGHTED = "weighted"


@dataclass(frozen=True)
class Selection:
    """Which samples are used, and how they are labelled.

    Attributes:
        where: Conditions such as `site=A,B` or `site!=C`, all of which a sample must meet.
        replicates: Samples that agree in all these columns are averaged.
        min_depth: The fewest reads that a sample may have.
    """

    group: str | None = None
    where: tuple[str, ...] = ()
    replicates: tuple[str, ...] = ()
    depth: Depth = Depth.COMMON
    min_depth: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "where", _texts(self.where))
        object.__setattr__(self, "replicates", _texts(self.replicates))
        object.__setattr__(self, "depth", choose(Depth, self.depth))
        if self.seed < 0 or not (self.min_depth or 0) >= 0:
            raise PathloomError("The options seed and min-depth must be at least 0.")


@dataclass(frozen=True)
class CompareOptions(Selection):
    """How groups are compared.

    Attributes:
        categorical: Take the numbers in `group` as the names of groups.
        pairs: The column that names the subject or block of each sample.
        chain_p: Reactions below this uncorrected p can join a chain.
        chain_steps: The most steps of a chain.
        all_compounds: Join chains through currency compounds too.
    """

    baseline: str | None = None
    covariates: tuple[str, ...] = ()
    pairs: str | None = None
    categorical: bool = False
    test: Test = Test.GUARDED
    chain_p: float = ALPHA
    chain_steps: int = 30
    all_compounds: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "covariates", _texts(self.covariates))
        object.__setattr__(self, "test", choose(Test, self.test))
        if not 0 < self.chain_p <= 1:
            raise PathloomError(f"The option chain-p must be from 0 to 1, not {self.chain_p}.")
        if self.chain_steps < 2:
            raise PathloomError("The option chain-steps must be at least 2.")


@dataclass(frozen=True)
class ClusterOptions(Selection):
    """How samples are clustered. `permutations` are PERMANOVA's."""

    linkage: Linkage = Linkage.WARD
    permutations: int = 999

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "linkage", choose(Linkage, self.linkage))
        if self.permutations < 1:
            raise PathloomError("The option permutations must be at least 1.")


def _texts(given: str | Iterable[str] | Mapping[str, object]) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        return tuple(
            f"{column}={','.join(map(str, wanted)) if isinstance(wanted, list | tuple) else wanted}"
            for column, wanted in given.items()
        )
    return (given,) if isinstance(given, str) else tuple(given)
