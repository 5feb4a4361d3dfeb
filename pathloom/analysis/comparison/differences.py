"""The table of tests: a row for each feature and contrast."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pathloom.analysis.comparison.design import Design
from pathloom.analysis.comparison.estimates import (
    Estimate,
    Verdict,
    least_p,
    linear_term,
    two_groups,
)
from pathloom.analysis.comparison.features import Features, metabolic
from pathloom.analysis.comparison.moderation import NO_PRIOR, borrowed
from pathloom.analysis.comparison.presence import fisher
from pathloom.model.arrays import Flags, Floats
from pathloom.model.comparison_options import ALPHA, Test
from pathloom.model.reference import Kind, Reference

COLUMNS = [
    *("kind", "id", "name", "contrast", "group", "baseline", "n_group", "n_baseline", "measure"),
    *("mean_group", "mean_baseline", "scale", "effect", "effect_low", "effect_high", "p", "q"),
    *("test", "p_welch", "p_student", "p_fisher"),
]
Columns = dict[str, Any]

_CELLS_PER_BLOCK = 1 << 21


def differences(
    tables: Iterable[Features], design: Design, test: Test, reference: Reference
) -> pd.DataFrame:
    """Every test, the strongest first, with Benjamini and Hochberg's q over all of them."""
    parts = []
    for features in (part for whole in tables for part in _blocks(whole.averaged(design.units))):
        ids = features.values.index
        names = reference.nodes[features.kind]["name"].reindex(ids).fillna(ids.to_series())
        shared = {"kind": features.kind.lower(), "id": ids.array, "name": names.array}
        parts += [pd.DataFrame(shared | rows) for rows in _rows(features, design, test)]
    table = pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)
    table["q"] = stats.false_discovery_control(table["p"])
    return table.iloc[np.lexsort((-table["effect"].abs(), table["p"]))].reset_index(drop=True)


def paper_counts(table: pd.DataFrame, genes: Features, reference: Reference) -> pd.DataFrame:
    """What Fisher's test and Student's find at an uncorrected 0.05, as the paper counts it."""
    reactions = table["kind"] == Kind.REACTION.lower()
    enzymes = (table["kind"] == genes.kind.lower()) & table["id"].isin(metabolic(genes, reference))
    rows = table[(reactions | enzymes) & table["p_fisher"].notna()]
    by_fisher, by_t = rows["p_fisher"] < ALPHA, rows["p_student"] < ALPHA
    found = rows[["group", "baseline"]].assign(
        features=np.where(reactions[rows.index], "reactions", "enzymes"),
        tested=1,
        fisher=by_fisher,
        student=by_t,
        both=by_fisher & by_t,
        only_fisher=by_fisher & ~by_t,
        only_student=by_t & ~by_fisher,
    )
    return found.groupby(["features", "group", "baseline"]).sum()


def _blocks(features: Features) -> Iterator[Features]:
    """Tests make several copies of what they are given. A small study is one block."""
    height = max(1, _CELLS_PER_BLOCK // features.values.shape[1])
    for first in range(0, max(1, len(features.values)), height):
        yield features.part(slice(first, first + height))


def _rows(features: Features, design: Design, test: Test) -> list[Columns]:
    raw = features.values.to_numpy()
    in_folds = features.in_folds and test in (Test.GUARDED, Test.WELCH)
    values = _log2(raw) if in_folds else raw
    shared = {"measure": features.measure, "scale": "log2 fold" if in_folds else "difference"}
    if not design.groups:
        return [shared | _slope(features, values, design, test)]
    pairs = [shared | _pair(features, values, design, test, *pair) for pair in design.contrasts]
    return pairs if len(pairs) == 1 else [_omnibus(pairs, values, design, test), *pairs]


def _log2(values: Floats) -> Floats:
    """A zero counts as half the feature's smallest value."""
    least = np.where(values > 0, values, np.inf).min(axis=1, keepdims=True)
    return np.asarray(np.log2(np.maximum(values, least / 2)))


def _pair(
    features: Features, values: Floats, design: Design, test: Test, baseline: str, group: str
) -> Columns:
    first, second = ((design.predictor == name).to_numpy() for name in (baseline, group))
    raw, present = features.values.to_numpy(), features.present.to_numpy()
    plain = two_groups(raw[:, first], raw[:, second])
    if design.is_plain:
        estimate = two_groups(values[:, first], values[:, second]) if features.in_folds else plain
    else:
        model = design.matrix
        contrast = model[second.argmax()] - model[first.argmax()]
        contrast[: design.others.shape[1]] = 0
        # Labels can only be swapped within pairs, which leaves far fewer outcomes.
        swaps = 0.5 ** (model.shape[0] - model.shape[1])
        estimate = linear_term(values, model, contrast, max(plain.least_p, swaps))
    by_presence = fisher(present[:, first], present[:, second])
    row = {
        "contrast": "pair",
        "group": group,
        "baseline": baseline,
        "n_group": second.sum(),
        "n_baseline": first.sum(),
        "mean_group": raw[:, second].mean(axis=1),
        "mean_baseline": raw[:, first].mean(axis=1),
        **_tested(estimate, features, design, test),
        "p_student": plain.exact_where_constant(plain.pooled).p,
        "p_fisher": by_presence[1].p,
    }
    if test is Test.GUARDED and design.is_plain and features.in_folds:
        row |= _moderated(row, values[:, first], values[:, second], features.stepwise.to_numpy())
    if test is Test.FISHER:
        shares = {
            "mean_group": present[:, second].mean(axis=1),
            "mean_baseline": present[:, first].mean(axis=1),
        }
        row |= {"measure": "presence", "test": "fisher", **shares, **_interval(*by_presence)}
    return row


def _moderated(row: Columns, baseline: Floats, other: Floats, stepwise: Flags) -> Columns:
    prior = borrowed(baseline, other, ~stepwise)
    if prior is NO_PRIOR:
        return {}
    estimate = two_groups(baseline, other, prior)
    test = np.where(prior.df, "moderated", row["test"])
    return {**_interval(estimate.effect, estimate.guarded(stepwise)), "test": test}


def _slope(features: Features, values: Floats, design: Design, test: Test) -> Columns:
    """The means are those of the upper and lower part of the predictor's range."""
    model, numbers = design.matrix, design.predictor.to_numpy()
    upper, raw = numbers > numbers.mean(), features.values.to_numpy()
    least = least_p(int(upper.sum()), int((~upper).sum()))
    estimate = linear_term(values, model, np.eye(model.shape[1])[-1], least)
    return {
        "contrast": "slope",
        "group": f"{design.column} above {numbers.mean():.4g}",
        "baseline": f"{design.column} up to {numbers.mean():.4g}",
        "n_group": upper.sum(),
        "n_baseline": (~upper).sum(),
        "mean_group": raw[:, upper].mean(axis=1),
        "mean_baseline": raw[:, ~upper].mean(axis=1),
        **_tested(estimate, features, design, test),
    }


def _tested(estimate: Estimate, features: Features, design: Design, test: Test) -> Columns:
    unequal = estimate.exact_where_constant(estimate.unequal)
    names = ["welch", "student"] if design.is_plain else ["hc2", "ols"]
    if test is Test.GUARDED:
        verdict = estimate.guarded(features.stepwise.to_numpy())
        by_unequal = np.isclose(verdict.p, estimate.unequal.p, rtol=1e-9, atol=0)
        which = np.select([by_unequal, verdict.p == estimate.pooled.p], [0, 1], 2)
    else:
        own = estimate.pooled if test is Test.STUDENT else estimate.unequal
        verdict = estimate.exact_where_constant(own)
        which = np.where(np.isnan(own.p), 2, int(test is Test.STUDENT))
    return {
        **_interval(estimate.effect, verdict),
        "test": pd.array([*names, "permutation"], dtype="str")[which],
        "p_welch": unequal.p,
    }


def _interval(effect: Floats, verdict: Verdict) -> Columns:
    low, high = effect - verdict.margin, effect + verdict.margin
    return {"effect": effect, "effect_low": low, "effect_high": high, "p": verdict.p}


def _omnibus(pairs: list[Columns], values: Floats, design: Design, test: Test) -> Columns:
    """Whether any groups differ. The row shows the pair that is furthest apart.

    An analysis of variance is undefined where a group is constant, and as fragile as a t-test
    where it nearly is. Bonferroni's bound over the pairs fills in for it, and guards it.
    """
    widest = np.abs([pair["effect"] for pair in pairs]).argmax(axis=0)
    every = np.arange(len(values))
    row = {
        name: np.array([np.broadcast_to(pair[name], len(values)) for pair in pairs])[widest, every]
        for name in pairs[0]
        if not name.startswith("p_")
    }
    bound = np.minimum(len(pairs) * np.min([pair["p"] for pair in pairs], axis=0), 1)
    anova = np.full(len(values), np.nan) if test is Test.FISHER else _anova(values, design, test)
    stands = anova >= bound if test is Test.GUARDED else np.isfinite(anova)
    name = "welch_anova" if design.is_plain and test is not Test.STUDENT else "anova"
    return row | {
        "contrast": "omnibus",
        "p": np.where(stands, anova, bound),
        "test": np.where(stands, name, "bonferroni"),
        "p_welch": anova if name == "welch_anova" else np.nan,
    }


def _anova(values: Floats, design: Design, test: Test) -> Floats:
    parts = [values[:, design.predictor == group] for group in design.groups]
    varies = np.array([~np.isclose(part, part[:, :1], 1e-9, 0).all(axis=1) for part in parts])
    welch = design.is_plain and test is not Test.STUDENT
    defined = varies.all(axis=0) if welch else varies.any(axis=0)
    p = np.full(len(values), np.nan)
    if welch:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            own = [part[defined] for part in parts]
            p[defined] = stats.f_oneway(*own, axis=1, equal_var=False).pvalue
        return p
    model, own_values = design.matrix, values[defined]
    without, within = (
        ((own_values - own_values @ np.linalg.pinv(terms).T @ terms.T) ** 2).sum(axis=1)
        for terms in (design.others, model)
    )
    df = len(design.groups) - 1, model.shape[0] - model.shape[1]
    gain = np.maximum(without - within, 0) / df[0]
    p[defined] = stats.f.sf(gain / np.maximum(within / df[1], 1e-300), *df)
    return p
