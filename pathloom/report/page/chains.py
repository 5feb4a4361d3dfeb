"""Chains as networks (Jiao, Ye and Tang 2013, Figure 4) and step by step (Figure 5)."""

from collections.abc import Collection, Iterator
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from pathloom.model.comparison import Chains, Comparison
from pathloom.model.comparison_options import ALPHA
from pathloom.model.reference import MODULE_REACTIONS, PATHWAY_REACTIONS, Reference
from pathloom.report.page.contents import weight
from pathloom.report.page.drawing import FAINT, INK, MUTED, WIDTH, Plate, cut, legend, marks, panel
from pathloom.report.page.names import TOP_CHAINS
from pathloom.report.page.volcano import leading_pair

_NETWORK_CHAINS, _NETWORK_STEPS, _DRAWN_STEPS = 9, 80, 12
_ROW_HEIGHT = 0.4


def chain_plates(
    comparison: Comparison, groups: pd.Series, reference: Reference
) -> Iterator[Plate]:
    """Both groups' networks, then each top chain."""
    if len(ranks := comparison.chains.table.index):
        yield _networks(comparison, marks(groups))
    for rank in ranks[:TOP_CHAINS]:
        namesake = _reactions_of(comparison.chains.table["named_after"][rank], reference)
        yield _chain(comparison.chains, rank, namesake, marks(groups))


def _reactions_of(id_: str, reference: Reference) -> set[str]:
    """The reactions of a module or pathway."""
    links = pd.concat(map(reference.link_table, (MODULE_REACTIONS, PATHWAY_REACTIONS)))
    return set(links["target"][links["source"] == id_])


def _core(
    chains: Chains, rank: int, most: int, preferred: Collection[str] = ()
) -> tuple[pd.DataFrame, nx.Graph[str]]:
    """Up to `most` connected steps, `preferred` and strong ones first, in the order of a walk."""
    steps = chains.steps[chains.steps["rank"] == rank].set_index("id")
    links = chains.links[chains.links["rank"] == rank]
    whole: nx.Graph[str] = nx.Graph(zip(links["source"], links["target"], strict=True))
    weights = {str(id_): (id_ in preferred, own) for id_, own in weight(steps).items()}
    kept: list[str] = []
    reachable = {max(weights, key=weights.__getitem__)}
    while reachable and len(kept) < most:
        kept.append(max(sorted(reachable), key=weights.__getitem__))
        reachable = reachable.union(whole[kept[-1]]).difference(kept)
    core: nx.Graph[str] = nx.Graph()
    core.add_nodes_from(kept)
    core.add_edges_from((a, b) for a in kept for b in whole[a] if b in core)
    end = list(nx.single_source_shortest_path_length(core, kept[0]))[-1]
    return steps.loc[list(nx.dfs_preorder_nodes(core, end))], core


def _networks(comparison: Comparison, key: dict[str, dict[str, Any]]) -> Plate:
    table, (baseline, group) = comparison.chains.table, leading_pair(comparison)
    table = table[(table["baseline"] == baseline) & (table["group"] == group)]
    figure, drawn = Figure((WIDTH, 5.0)), []
    for at, name in enumerate((baseline, group)):
        axes = panel(figure, 0.15 + at * WIDTH / 2, 0.05, 4.6, 4.6)
        ranks = table.index[table["higher_in"] == name]
        axes.set_axis_off()
        axes.set_title(f"Higher in {cut(name, 36)}: {len(ranks)} chain{'s' * (len(ranks) != 1)}")
        if len(ranks):
            drawn.append(_network(axes, comparison.chains, ranks[:_NETWORK_CHAINS], key[name]))
    caption = (
        "Each dot is a reaction that differs at an uncorrected p < "
        f"{comparison.options.chain_p:g}, and a line is a compound that two share. Large dots have "
        f"q < {ALPHA}. Open dots differ only in probability: presence and absence would miss them. "
        f"Numbers are ranks in the table of chains. At most {_NETWORK_CHAINS} chains a side and "
        f"{_NETWORK_STEPS} steps a chain are drawn; chains.graphml has them all."
    )
    return Plate.of("networks", "Differential networks", caption, figure, pd.concat(drawn))


def _network(axes: Axes, chains: Chains, ranks: pd.Index, mark: dict[str, Any]) -> pd.DataFrame:
    """Chains in rows, the largest first, each in a square that grows with its steps."""
    cores = sorted(
        (_core(chains, rank, _NETWORK_STEPS) for rank in ranks), key=lambda c: -len(c[0])
    )
    sides = [np.sqrt(len(steps)) for steps, _ in cores]
    room = max(1.1 * np.sqrt(sum((side + 1) ** 2 for side in sides)), 9)
    left = top = bottom = 0.0
    parts, lines = [], []
    for (steps, core), side in zip(cores, sides, strict=True):
        if left + side > room:
            left, top = 0, bottom
        corner = np.array([left, top + 0.6])
        layout = nx.kamada_kawai_layout(core, scale=side / 2)
        place = {step: corner + side / 2 + xy for step, xy in layout.items()}
        lines += [(place[a], place[b]) for a, b in core.edges]
        x, y = np.array([place[step] for step in steps.index]).T
        parts.append(steps.assign(x=x, y=y))
        axes.text(x[y.argmin()], y.min() - 0.3, steps["rank"].iloc[0], size=8, ha="center")
        left, bottom = left + side + 1, max(bottom, top + side + 1)
    nodes = pd.concat(parts)
    axes.add_collection(LineCollection(lines, colors=FAINT, linewidths=0.8, zorder=0))
    fill = np.where(nodes["only_probabilities"], "white", mark["color"]).tolist()
    size = np.where(nodes["q"] < ALPHA, 26, 9)
    axes.scatter(nodes["x"], nodes["y"], size, fill, edgecolors=mark["color"])
    reach = max(room, bottom) + 0.3
    axes.set(xlim=(-0.5, reach), ylim=(reach, -0.5))
    return nodes


def _chain(chains: Chains, rank: int, namesake: set[str], key: dict[str, dict[str, Any]]) -> Plate:
    chain: Any = chains.table.loc[rank]
    steps, core = _core(chains, rank, _DRAWN_STEPS, namesake)
    steps = steps.assign(**{f"{side}s": _side(chains, side) for side in ("substrate", "product")})
    height, rows = _ROW_HEIGHT * len(steps), np.arange(len(steps))
    figure = Figure((WIDTH, height + 0.85))
    words, dots = panel(figure, 0, 0.5, WIDTH, height), panel(figure, 6.8, 0.5, 1.7, height)
    words.set(xlim=(0, WIDTH), ylim=(len(steps) - 0.5, -0.5))
    words.set_axis_off()
    for row, (id_, step) in enumerate(steps.iterrows()):
        for x, side, align in ((3.1, "substrates", "right"), (4.0, "products", "left")):
            words.text(x, row, _lines(step[side]), ha=align, va="center", size=8)
        words.text(
            3.55, row - 0.1, str(id_) + "*" * step["only_probabilities"], ha="center", size=8
        )
        bold = "bold" if step["q"] < ALPHA else "normal"
        words.text(8.7, row, f"{step['p']:.2g}", va="center", size=8)
        words.text(9.35, row, f"{step['q']:.2g}", va="center", size=8, weight=bold)
    words.text(8.7, -0.6, "p", color=MUTED)
    words.text(9.35, -0.6, "q", color=MUTED)
    words.hlines(rows + 0.08, 3.22, 3.86, INK, linewidth=0.8)
    words.plot(np.full(len(rows), 3.86), rows + 0.08, ">", color=INK, ms=4)
    _arcs(words, core, steps.index)
    dots.hlines(rows, steps["mean_baseline"], steps["mean_group"], FAINT, linewidth=2)
    for role in ("baseline", "group"):
        dots.plot(steps[f"mean_{role}"], rows, linestyle="", clip_on=False, **key[chain[role]])
    dots.set(xlim=(0, 1), xticks=[0, 0.5, 1], ylim=words.get_ylim(), yticks=[])
    dots.set_xlabel("mean probability")
    dots.spines["left"].set_visible(False)
    legend(figure, {chain[role]: key[chain[role]] for role in ("baseline", "group")})
    caption = (
        f"Higher in {chain['higher_in']}; {chain['steps_significant']} of its {chain['steps']} "
        f"steps have q < {ALPHA} (bold). "
    )
    if 0 < chain["steps_within"] < chain["steps"]:
        caption += (
            f"It is named after {chain['named_after']}, which holds {chain['steps_within']}. "
        )
    if len(steps) < chain["steps"]:
        caption += f"The figure has {len(steps)} connected steps, the strongest of those first. "
    if rank == 1:
        caption += (
            "Each row is a reaction as KEGG writes it, which need not be the way it runs, without "
            "currency compounds. Arcs join steps that share a compound. A star marks a step that "
            "only the probabilities reveal."
        )
    return Plate.of(f"chain_{rank}", f"Chain {rank}: {chain['name']}", caption, figure, steps)


def _side(chains: Chains, side: str) -> pd.Series:
    """Each reaction's compounds on one side; currency ones only where it has no others."""
    own = chains.compounds[chains.compounds["side"] == side]
    own = own[~own["currency"] | own.groupby("reaction")["currency"].transform("all")]
    return (own["name"] + " + ").groupby(own["reaction"]).sum().str.removesuffix(" + ")


def _lines(compounds: object) -> str:
    first, _, rest = (compounds if isinstance(compounds, str) else "").partition(" + ")
    return cut(first, 39) + (f"\n+ {cut(rest, 37)}" if rest else "")


def _arcs(axes: Axes, core: nx.Graph[str], order: pd.Index) -> None:
    row, turn = {step: at for at, step in enumerate(order)}, np.linspace(0, np.pi, 16)
    arcs = []
    for a, b in core.edges:
        middle, half = (row[a] + row[b]) / 2, abs(row[a] - row[b]) / 2
        bulge = 0.13 * np.sqrt(half) * np.sin(turn)
        arcs.append(np.column_stack([0.36 - bulge, middle + half * np.cos(turn)]))
    axes.add_collection(LineCollection(arcs, colors=MUTED, linewidths=0.7))
    axes.plot(np.full(len(order), 0.36), range(len(order)), "o", color=MUTED, ms=3)
