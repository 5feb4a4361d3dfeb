"""Plots after Figures 2-4 of Sharon 2011. Lines and bars are means over seeds."""

from collections.abc import Callable
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pathloom.report.evaluation import Evaluation, means

_STYLES = {
    "read_count": ("Read count", "#0072B2"),
    "normalized_count": ("Normalized read count", "#56B4E9"),
    "independent": ("Independent pathways", "#009E73"),
    "intersection": ("Pathway intersection", "#D55E00"),
}
_COLUMNS = 5


def differential_plot(evaluation: Evaluation) -> Figure:
    """Figure 2: agreement on the pathways that differ most, for each pair of metagenomes."""
    overlap = evaluation.differential["overlap"]
    pairs = overlap.index.unique("pair")
    figure = Figure(figsize=(12, 5.2), layout="constrained")
    for number, pair in enumerate(pairs):
        axes = figure.add_subplot(ceil(len(pairs) / _COLUMNS), _COLUMNS, number + 1)
        _curves(axes, overlap, pair)
        axes.set(title=pair, ylim=(0, 1.02))
    figure.supxlabel("m, the number of pathways that differ most")
    figure.supylabel("Share of the true top m found")
    return _with_legend(figure)


def ranking_plot(evaluation: Evaluation) -> Figure:
    """Figure 3: agreement on the most abundant pathways, and its significance."""
    ranking = evaluation.ranking
    names = ranking.index.unique("metagenome")
    figure = Figure(figsize=(12, 5.2), layout="constrained")
    top, bottom = figure.subplots(2, len(names), sharex=True, sharey="row", squeeze=False)
    for name, overlap, tail in zip(names, top, bottom, strict=True):
        _curves(overlap, ranking["overlap"], name)
        _curves(tail, -ranking["p"].apply(np.log10), name)
        overlap.set(title=name, ylim=(0, 1.02))
    top[0].set_ylabel("Share of the top m found")
    bottom[0].set_ylabel("-log10 of the tail p")
    figure.supxlabel("m, the number of most abundant pathways")
    return _with_legend(figure)


def correlation_plot(evaluation: Evaluation) -> Figure:
    """Figure 4: Pearson's r with the truth. Whiskers span the seeds."""
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, column in zip(panels, ("all", "rarest"), strict=True):
        r = evaluation.correlation[column]
        table, seeds = means(r), r.groupby(level=[1, 2])
        low, high = (end.unstack().reindex_like(table) for end in (seeds.min(), seeds.max()))
        places = np.arange(len(table))
        for number, name in enumerate(table.columns):
            label, colour = _STYLES[name]
            whiskers = np.abs([table[name] - low[name], high[name] - table[name]])
            left = places + 0.2 * (number - 1.5)
            axes.bar(left, table[name], 0.2, yerr=whiskers, label=label, color=colour)
        axes.set_xticks(places, table.index)
        axes.axhline(0, color="black", linewidth=0.6)
        axes.set_title(f"{column.capitalize()} pathways")
    panels[0].set(ylabel="Pearson's r with the truth", ylim=(None, 1))
    return _with_legend(figure)


PLOTS: dict[str, Callable[[Evaluation], Figure]] = {
    "differential.png": differential_plot,
    "ranking.png": ranking_plot,
    "correlation.png": correlation_plot,
}


def _curves(axes: Axes, measure: pd.Series[float], case: str) -> None:
    own = measure[measure.index.get_level_values(1) == case]
    for name, values in own.groupby(level="estimator", sort=False):
        label, colour = _STYLES[str(name)]
        axes.plot(values.groupby(level="m").mean(), label=label, color=colour)


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure
