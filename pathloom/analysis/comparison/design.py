"""Which samples stand against which: groups, replicates, covariates and pairs."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import orth

from pathloom.analysis.comparison.metadata import column, is_numeric, label, labels, subset
from pathloom.model.arrays import Floats
from pathloom.model.comparison_options import CompareOptions, Selection, Test
from pathloom.model.errors import PathloomError, listing

MOST_GROUPS = 12
"""Every pair of groups gets a row for every feature."""


def chosen(table: pd.DataFrame, options: Selection) -> tuple[pd.DataFrame, list[str]]:
    """The columns in use for the samples in use, and the samples that lack a value in one."""
    terms = [] if options.group is None else [options.group]
    if isinstance(options, CompareOptions):
        terms = [options.group or "", *options.covariates, *filter(None, [options.pairs])]
    needed = [column(table, name).name for name in terms]
    if len(set(needed)) < len(needed):
        raise PathloomError(
            f"A column is named twice among {listing(terms)}. Use each as one of --group, "
            "--covariate and --pairs."
        )
    used = dict.fromkeys([*needed, *(column(table, name).name for name in options.replicates)])
    table = subset(table, options.where)[list(used)]
    complete = table[needed].notna().all(axis=1)
    if not complete.any():
        raise PathloomError(f"No chosen sample has a value in {listing(terms)}. Choose another.")
    return table[complete], list(table.index[~complete])


@dataclass(frozen=True, eq=False)
class Units:
    """The independent observations: samples, or sets of replicates.

    Attributes:
        of_sample: The name of each sample's unit, which joins the names of its samples.
    """

    table: pd.DataFrame
    of_sample: pd.Series

    @classmethod
    def of(cls, table: pd.DataFrame, replicates: tuple[str, ...]) -> Self:
        """Join the samples that agree in every column of `replicates`."""
        names = table.index.to_series()
        if replicates:
            keys = [labels(column(table, name)) for name in replicates]
            joined = names.groupby(keys, dropna=False).transform(" + ".join)
            names = joined.where(pd.concat(keys, axis=1).notna().any(axis=1), names)
        return cls(table, names)

    @property
    def names(self) -> pd.Index:
        """Each unit once, in the samples' order."""
        return self.of_sample.groupby(self.of_sample, sort=False).size().index.rename("sample")

    def averaged(self, values: pd.DataFrame) -> pd.DataFrame:
        """Features by samples as features by units."""
        if not values.columns.equals(self.of_sample.index):
            values = values[self.of_sample.index]
        if self.of_sample.is_unique:
            return values
        return values.T.groupby(self.of_sample, sort=False).mean().T

    def numbers(self, name: str) -> pd.Series:
        """Each unit's mean in a numeric column."""
        return column(self.table, name).astype(float).groupby(self.of_sample, sort=False).mean()

    def levels(self, name: str) -> pd.Series:
        """Each unit's name in a column, in which its replicates must agree."""
        by_unit = labels(column(self.table, name)).groupby(self.of_sample, sort=False)
        if (mixed := by_unit.nunique() > 1).any():
            raise PathloomError(
                f"The replicates {listing(str(mixed.idxmax()).split(' + '), 4)} differ in {name}. "
                "--replicates takes the columns that name their common source; for one subject "
                "in several groups, use --pairs."
            )
        return by_unit.first()

    def groups(self, name: str) -> pd.Series:
        """Each unit's group. There must be two groups, each with two units."""
        groups = self.levels(name)
        sizes = groups.value_counts()
        if len(sizes) < 2:
            raise PathloomError(
                f"Every sample in use has {name} = {sizes.index[0]!r}, so there is only one "
                "group. Choose another --group, loosen --where, or lower --min-depth."
            )
        if single := sorted(sizes.index[sizes < 2]):
            counts = listing((f"{group} ({size})" for group, size in sizes.items()), 12)
            raise PathloomError(
                f"In {name}, the group {listing(single)} has only one independent sample, and a "
                f"test needs at least two in each. The groups are: {counts}. Leave it out with "
                f"--where '{name}!={single[0]}', or choose another --group."
            )
        return groups


@dataclass(frozen=True, eq=False)
class Design:
    """The terms of a comparison.

    Attributes:
        predictor: Each unit's group, or its number.
        groups: With the baseline first; none for a numeric predictor.
        others: Units by the columns of the intercept, covariates and pairs; of full rank.
    """

    column: str
    units: Units
    predictor: pd.Series
    groups: tuple[str, ...]
    others: Floats

    @classmethod
    def of(cls, table: pd.DataFrame, options: CompareOptions) -> Self:
        """Check that the question can be answered from the `chosen` table."""
        units, values = Units.of(table, options.replicates), column(table, options.group)
        name = str(options.group)
        named = options.categorical or options.baseline is not None
        if is_numeric(values) and values.nunique() > 2 and not named:
            predictor, groups = units.numbers(name), tuple[str, ...]()
        else:
            predictor = units.groups(name)
            groups = _ordered(predictor, name, options.baseline)
        design = cls(str(values.name), units, predictor, groups, _others(units, options))
        design._check(options)
        return design

    @property
    def is_plain(self) -> bool:
        """Whether groups are the only term."""
        return bool(self.groups) and self.others.shape[1] == 1

    @property
    def contrasts(self) -> list[tuple[str, str]]:
        """Every pair of groups, as the baseline and the other."""
        return list(combinations(self.groups, 2))

    @property
    def matrix(self) -> Floats:
        """The linear model: `others`, then the predictor or each group but the first."""
        own = [self.predictor == group for group in self.groups[1:]]
        return np.column_stack([self.others, *(own or [self.predictor - self.predictor.mean()])])

    def _check(self, options: CompareOptions) -> None:
        if options.test is Test.FISHER and not self.is_plain:
            raise PathloomError(
                "Fisher's test takes groups only, with no numbers, covariates or pairs. "
                "Choose another --test, or leave those out."
            )
        matrix = self.matrix
        units, terms = matrix.shape
        others = listing(filter(None, [*options.covariates, options.pairs])) or "its mean"
        if np.linalg.matrix_rank(matrix / np.abs(matrix).max(axis=0).clip(1e-300)) < terms:
            raise PathloomError(
                f"{options.group} is confounded with {others}: the effects cannot be told apart. "
                "Leave that term out or, for samples that repeat one source, use --replicates."
            )
        if units - terms < 2:
            raise PathloomError(
                f"{units} independent samples are too few for a model of {terms} terms, which "
                f"needs {terms + 2}. Add samples or leave out a covariate."
            )


def _ordered(predictor: pd.Series, name: str, baseline: str | None) -> tuple[str, ...]:
    groups = sorted(predictor.unique())
    if len(groups) > MOST_GROUPS:
        raise PathloomError(
            f"{name} has {len(groups)} groups ({listing(groups)}), and at most {MOST_GROUPS} can "
            f"be compared in pairs. Pick some with --where '{name}=A,B'."
        )
    first = groups[0] if baseline is None else label(baseline)
    if first not in groups:
        raise PathloomError(
            f"The baseline {first!r} is no group of {name}. Choose from: {listing(groups, 12)}."
        )
    return (first, *(group for group in groups if group != first))


def _others(units: Units, options: CompareOptions) -> Floats:
    """An orthonormal basis, so that covariates may repeat each other or have any scale."""
    columns = [np.ones((len(units.names), 1))]
    for name in filter(None, [*options.covariates, options.pairs]):
        if name != options.pairs and is_numeric(column(units.table, name)):
            numbers = units.numbers(name)
            columns.append(((numbers - numbers.mean()) / (numbers.std() or 1)).to_numpy()[:, None])
        else:
            columns.append(pd.get_dummies(units.levels(name)).to_numpy(float))
    return np.asarray(orth(np.hstack(columns), rcond=1e-10), float)
