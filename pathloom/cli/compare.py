"""The commands that compare and cluster samples."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pathloom
from pathloom.cli import options as shared
from pathloom.cli.console import print_frame, progress
from pathloom.cli.options import StudyName, given, with_options
from pathloom.model.comparison_options import (
    ALPHA,
    ClusterOptions,
    CompareOptions,
    Depth,
    Linkage,
    Selection,
    Test,
)

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

Out = Annotated[Path | None, typer.Option(help="A folder to add the tables to.")]
_SHOWN = 10

SELECTION = shared.group(
    "Samples",
    Selection,
    where=(list[str], "Only samples with COLUMN=A,B or COLUMN!=C. Can be repeated."),
    replicates=(list[str], "Average the samples that agree in this column. Can be repeated."),
    depth=(Depth, "Draw copies of the samples down to a common depth, or do nothing about it."),
    min_depth=(float, "Leave out samples with fewer reads. By default, 5% of the lower quartile."),
)
TESTS = shared.group(
    "Tests",
    CompareOptions,
    baseline=(str, "The group that effects are measured from. By default, the first by name."),
    pairs=(str, "The column that names each sample's subject or block."),
    categorical=(bool, "Take the numbers in --group as the names of groups."),
    test=(Test, "Welch's test with guards, Welch's alone, or the paper's Student or Fisher."),
    chain_p=(float, "Reactions below this uncorrected p can join a chain."),
    chain_steps=(int, "The most steps of a chain. Larger networks are divided."),
    all_compounds=(bool, "Join chains through currency compounds too, as the paper does."),
)
CLUSTERS = shared.group(
    "Clusters",
    ClusterOptions,
    linkage=(Linkage, "How clusters are joined."),
    permutations=(int, "PERMANOVA's permutations."),
    taxa=(Path, "For UniFrac: a table of taxa by samples, with lineages unless --tree is given."),
    tree=(Path, "For UniFrac: a Newick tree whose tips are those taxa."),
)


@app.command()
@with_options(SELECTION, TESTS, shared.COMPUTING)
def compare(
    group: Annotated[
        str | None, typer.Option(help="The metadata column: groups, or a number.")
    ] = None,
    study: StudyName = None,
    out: Out = None,
    covariate: Annotated[
        list[str] | None, typer.Option(help="A column to adjust for. Can be repeated.")
    ] = None,
    **options: Any,
) -> None:
    """Test reactions, pathways, modules and KOs between groups, and find reaction chains."""
    found = pathloom.compare(
        study, group=group, covariates=covariate, out=out, progress=progress, **given(options)
    )
    _show("Depth in reads", found.depths.by_group.round().astype("Int64"))
    counts = (found.table["q"] < ALPHA).groupby(found.table["kind"]).agg(["size", "sum"])
    _show("Tests", counts.set_axis(["tests", f"q < {ALPHA}"], axis=1))
    _show(f"The paper's tests, at an uncorrected p < {ALPHA}", found.paper)
    columns = ["name", "group", "baseline", "scale", "effect", "p", "q"]
    _show("The strongest differences", found.table.set_index("id")[columns].head(_SHOWN))
    columns = ["name", "higher_in", "steps", "steps_significant", "only_probabilities", "q"]
    _show(f"Chains ({len(found.chains.table)})", found.chains.table[columns].head(_SHOWN))


@app.command()
@with_options(SELECTION, CLUSTERS, shared.COMPUTING)
def cluster(
    group: Annotated[
        str | None, typer.Option(help="The metadata column that clusters are checked against.")
    ] = None,
    study: StudyName = None,
    out: Out = None,
    **options: Any,
) -> None:
    """Cluster and ordinate samples by each distance, and see which recovers the groups."""
    found = pathloom.cluster(study, group=group, out=out, progress=progress, **given(options))
    _show("Depth in reads", found.depths.by_group.round().astype("Int64"))
    _show("Share of the variation on the first principal coordinates", found.explained)
    _show(f"How well each distance recovers {group}", found.recovery)


def _show(title: str, table: pd.DataFrame) -> None:
    if len(table):
        print(f"\n{title}")
        print_frame(table.assign(name=table["name"].str.slice(0, 56)) if "name" in table else table)
