"""What all figures share: size, style, colours, and the way to SVG."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

WIDTH = 10.0
MOST_NAMES = 40
INK, MUTED, FAINT = "#22272e", "#667080", "#c9ced6"
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933", "#44aa99", "#000000", "#999999"),
)
"""Distinct with the common kinds of colour blindness. Shapes help where there are many."""
_SHAPES = "os^Dv"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], MUTED),
}


@dataclass(frozen=True, eq=False)
class Plate:
    """A finished figure, with the numbers behind it."""

    name: str
    title: str
    caption: str
    svg: str
    data: pd.DataFrame

    @classmethod
    def of(cls, name: str, title: str, caption: str, figure: Figure, data: pd.DataFrame) -> Plate:
        """Render once, for both the page and the file. The salt keeps ids apart in the page."""
        text = io.StringIO()
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        with rc_context({"svg.hashsalt": name}):
            figure.savefig(text, format="svg", dpi=150, metadata=unsigned)
        svg = _NOT_XML.sub(" ", text.getvalue())
        return cls(name, title, caption, svg[svg.index("<svg") :], data)


@contextmanager
def page_style() -> Iterator[None]:
    """Users' own settings do not apply. Text stays text, so the viewer's fonts fill any gaps."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches. A layout engine would draw every figure twice."""
    across, up = figure.get_size_inches()
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.locator_params(nbins=5)
    return axes


def marks(groups: pd.Series) -> dict[str, dict[str, Any]]:
    """Each group's colour and shape."""
    return {
        name: {"color": _COLOURS[at], "marker": _SHAPES[at % len(_SHAPES)]}
        for at, name in enumerate(groups.cat.categories)
    }


def legend(figure: Figure, entries: Mapping[str, Mapping[str, Any]]) -> None:
    """A key along the top, in up to two rows."""
    handles = [Line2D([], [], linestyle="", **mark) for mark in entries.values()]
    names = [cut(name, 130 // min(len(entries), 6) - 4) for name in entries]
    figure.legend(
        handles, names, loc="upper center", ncols=6, frameon=False, handletextpad=0, borderpad=0
    )


def room_for(names: pd.Index) -> float:
    """The inches that `name_columns` needs, or an axis label."""
    return 0.2 + 0.075 * min(max(4, *map(len, names)), 16) if len(names) <= MOST_NAMES else 0.4


def name_columns(axes: Axes, names: pd.Index) -> None:
    """Write the samples' names under columns of width 1, if there is room."""
    axes.set_xticks([])
    for at, name in enumerate(names if len(names) <= MOST_NAMES else ()):
        place, across = (at + 0.5, -0.015), axes.get_xaxis_transform()
        axes.text(
            *place, cut(name, 16), transform=across, rotation=90, ha="center", va="top", size=8
        )


def cut(text: str, most: int) -> str:
    """One line of at most this many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
