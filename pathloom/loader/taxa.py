"""A table of taxa by samples, and the tree that relates them: from Newick, or from lineages."""

import io
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pathloom.loader.numbers import NumberReader
from pathloom.loader.rows import matches
from pathloom.loader.table import Table, header_over, named_columns
from pathloom.loader.text import text_blocks
from pathloom.model.errors import PathloomError, listing

if TYPE_CHECKING:
    from skbio import TreeNode

_LINEAGE = r"(consensus_?)?lineage|taxonomy|taxon|classification|clade_name"
_ID = r"(otu|asv|feature)(_?id)?|id"
_RANKS = r"domain|(super)?kingdom|phylum|class|order|family|genus|species"
_UNNAMED = re.compile(r"(\w?__)?|NA|unclassified|unassigned|unknown", re.IGNORECASE)


def read_taxa(
    source: Path | pd.DataFrame, tree: Path | None, samples: Collection[str]
) -> tuple[pd.DataFrame, TreeNode]:
    """The tips of a rooted tree by these samples, and the tree."""
    table = Table(source)
    values, lineages = _read_table(table, samples)
    if tree is None:
        values, relations = _from_lineages(table, values, lineages)
    else:
        values = values.groupby(level=0).sum()
        relations = _read_newick(tree, values.index)
    if len(blank := values.columns[values.sum() == 0]):
        raise PathloomError(
            f"{table.name} has no taxa for {listing(blank)}. Leave them out with --where."
        )
    return values, relations


def _read_table(table: Table, samples: Collection[str]) -> tuple[pd.DataFrame, list[str]]:
    wanted = set(samples)
    top = max(table.head[:50], key=lambda row: len(wanted.intersection(row.cells)))
    header = header_over(top, [row for row in table.body if row.line > top.line] or [top])
    if missing := [name for name in samples if header.count(name) != 1]:
        raise PathloomError(
            f"{table.name} needs exactly one column for each sample, and has not for "
            f"{listing(missing)}. Its header is: {listing(header)}. Give taxa as rows, or leave "
            "those samples out with --where."
        )
    columns = [header.index(name) for name in samples]
    others = [name if at not in columns else "" for at, name in enumerate(header)]
    first = next((at for at, name in enumerate(others) if name), 0)
    # Row names have no heading, but neither has an empty margin or a column of row numbers.
    unnamed = [row.cell(0) for row in table.body if row.line > top.line]
    key = 0 if first > min(columns) or not all(c.isdigit() or not c for c in unnamed) else first
    key = next(iter(named_columns(others, _ID)), key)
    parts = named_columns(others, _LINEAGE)[:1] or named_columns(others, _RANKS) or [key]
    numbers, blocks = NumberReader(table), []
    ids: list[str] = []
    lineages: list[str] = []
    for rows in table.rows(top.line + 1):
        rows = rows.where(~matches(rows.column(key), "|(grand )?total|sum"))
        blocks.append(numbers.amounts(rows, columns, header))
        ids += rows.column(key).to_pylist()
        lineages += map(";".join, zip(*(rows.column(at).to_pylist() for at in parts), strict=True))
    if not ids:
        raise PathloomError(f"{table.name} has a header but no taxa. Add a row for each taxon.")
    values = pd.DataFrame(np.vstack(blocks), ids, list(samples))
    found = (values > 0).any(axis=1).to_numpy()
    return values[found], np.array(lineages)[found].tolist()


def _from_lineages(
    table: Table, values: pd.DataFrame, lineages: list[str]
) -> tuple[pd.DataFrame, TreeNode]:
    """Every rank is a branch of length 1. A taxon hangs from its last named rank by no length."""
    from skbio import TreeNode

    if not any(re.search("[;|]", lineage) for lineage in lineages):
        raise PathloomError(
            f"{table.name} has no lineages such as `Bacteria;Bacillota;Bacilli`. Add a column "
            "`taxonomy`, or give a Newick tree with --tree."
        )
    ranks = ([rank.strip() for rank in re.split("[;|]", lineage)] for lineage in lineages)
    paths = [tuple(rank for rank in own if not _UNNAMED.fullmatch(rank)) for own in ranks]
    nodes: dict[tuple[str, ...], TreeNode] = {(): TreeNode(length=0.0)}
    for path in dict.fromkeys(paths):
        for end in range(1, len(path) + 1):
            if path[:end] not in nodes:
                nodes[path[:end]] = TreeNode(length=1.0)
                nodes[path[: end - 1]].append(nodes[path[:end]], uncache=False)
        nodes[path].append(TreeNode(";".join(("root", *path)), 0.0), uncache=False)
    tips = [";".join(("root", *path)) for path in paths]
    return values.set_axis(tips).groupby(level=0).sum(), TreeNode(children=[nodes[()]])


def _read_newick(path: Path, taxa: pd.Index) -> TreeNode:
    from skbio import TreeNode
    from skbio.io import NewickFormatError

    text = io.StringIO("".join(text_blocks(path)))
    try:
        tree = TreeNode.read(text, format="newick", convert_underscores=False, verify=False)
    except NewickFormatError as error:
        raise PathloomError(f"{path} is not a Newick tree: {error} Check the file.") from None
    # Newick writes a space as an underscore.
    names: Mapping[str, str] = {n.replace(" ", "_"): n for n in taxa} | {n: n for n in taxa}
    for tip in tree.tips():
        tip.name = names.get(tip.name)
    tips = pd.Index([tip.name for tip in tree.tips() if tip.name])
    if len(odd := taxa.difference(tips).union(tips[tips.duplicated()])):
        raise PathloomError(
            f"{path} needs exactly one tip for each taxon, and has not for {listing(odd)}. "
            "Give the tree that was built from this table, or remove those rows."
        )
    nodes = list(tree.traverse())
    unmeasured = 1.0 if all(node.length is None for node in nodes[1:]) else 0.0
    for number, node in enumerate(nodes):
        node.length = max(0.0, unmeasured if node.length is None else node.length)
        node.name = node.name if node.is_tip() and node.name else f"\t{number}"
    tree.length = 0.0
    # scikit-bio takes a root with three children, as tree builders write it, for no root.
    return TreeNode(children=[tree])
