"""The estimators' measures on simulated metagenomes, as labelled tables."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Every table but `claims` is indexed by seed first.

    Attributes:
        correlation: Pearson's r over `all` pathways and the `rarest`, by metagenome and estimator.
        ranking: The `overlap` of the true and estimated top m, as a share of m, and its `p`.
        differential: The same for the pathways that differ most within a pair of metagenomes.
        intervals: The `coverage`, mean `width` and share `converged` of the intersection model.
        claims: In how many `cases` each of the paper's claims `holds`.
    """

    correlation: pd.DataFrame
    ranking: pd.DataFrame
    differential: pd.DataFrame
    intervals: pd.DataFrame
    claims: pd.DataFrame

    def __repr__(self) -> str:
        seeds, metagenomes = (len(self.intervals.index.unique(level)) for level in (0, 1))
        return f"<Evaluation of {metagenomes} metagenomes over {seeds} seeds>"

    def summary(self) -> dict[str, pd.DataFrame]:
        """Means over seeds, by title."""
        return {
            "Pearson's r with the truth, all pathways": means(self.correlation["all"]),
            "Pearson's r with the truth, rarest pathways": means(self.correlation["rarest"]),
            "Overlap with the true top m, mean over m": means(self.ranking["overlap"]),
            "The same for differences": means(self.differential["overlap"]),
            "95% intervals of intersection": self.intervals.groupby(level=1, sort=False).mean(),
        }


def means(measure: pd.Series[float]) -> pd.DataFrame:
    """A measure's means, as metagenomes or pairs by estimators, in their own order."""
    cases, estimators = (measure.index.unique(level) for level in (1, 2))
    table = measure.groupby(level=[1, 2]).mean().unstack()
    return table.reindex(index=cases, columns=estimators)
