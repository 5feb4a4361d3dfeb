"""The dendrograms of every distance side by side (Jiao, Ye and Tang 2013, Figure 1)."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.cluster.hierarchy import dendrogram

from pathloom.model.comparison import Arrangement, Clustering

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_NAMES = 60
_PANELS_A_ROW = 4
_LEAF_SPACING = 10
"""SciPy puts leaves at 5, 15, 25 and so on."""


def dendrogram_figure(clustering: Clustering) -> Figure:
    """Leaves are marked by group, and named where there is room."""
    from matplotlib import colormaps
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    panels, labels = clustering.arrangements, clustering.labels
    groups = [] if labels is None else sorted(labels.unique())
    palette = colormaps["tab10" if len(groups) <= 10 else "tab20"]
    colours = {group: palette(at % palette.N) for at, group in enumerate(groups)}
    samples = len(next(iter(panels.values())).distances)
    rows = -(-len(panels) // _PANELS_A_ROW)
    columns = -(-len(panels) // rows)
    height = 1 + 0.13 * samples if samples <= MOST_NAMES else 5
    figure = Figure((3.6 * columns, height * rows + 0.6), layout="constrained")
    for at, (name, found) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, columns, at)
        order, title = draw_tree(axes, found), found.title
        if labels is not None:
            strip = np.array([[colours[group]] for group in labels.iloc[order]])
            width = 0.05 * axes.get_xlim()[0]
            box = (-0.2 * width, -1.2 * width, 0, _LEAF_SPACING * samples)
            axes.imshow(strip, extent=box, origin="lower", aspect="auto", interpolation="none")
            axes.set_xlim(20 * width, -1.2 * width)
            title += f"\nadjusted Rand index {clustering.recovery['adjusted_rand'][name]:.2f}"
        axes.set_title(title, fontsize=9)
    if groups:
        patches = [Patch(color=colour) for colour in colours.values()]
        legend = figure.legend(
            patches, groups, loc="outside lower center", ncols=min(len(groups), 6), frameon=False
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    return figure


def draw_tree(axes: Axes, found: Arrangement) -> list[int]:
    """Draw one tree, and return the order of its leaves."""
    from matplotlib.collections import LineCollection

    tree, names = dendrogram(found.linkage, no_plot=True), found.distances.index
    lines = np.stack([tree["dcoord"], tree["icoord"]], axis=-1)
    axes.add_collection(LineCollection(list(lines), colors="0.25", linewidths=0.7))
    axes.set(xlim=(1.03 * (lines[..., 0].max() or 1), 0), ylim=(0, _LEAF_SPACING * len(names)))
    order = list(tree["leaves"] or ())
    shown = names[order] if len(names) <= MOST_NAMES else names[:0]
    places = _LEAF_SPACING * (np.arange(len(shown)) + 0.5)
    axes.yaxis.tick_right()
    axes.set_yticks(places, [name[:32] for name in shown], fontsize=7, parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", labelsize=7)
    axes.spines[["left", "top", "right"]].set_visible(False)
    return order
