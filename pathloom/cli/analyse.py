"""The commands that compute."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pathloom
from pathloom.cli import options as shared
from pathloom.cli.console import print_frame, progress, say
from pathloom.cli.database import print_login
from pathloom.cli.options import Files, StudyName, given, with_options
from pathloom.cli.publish import Baseline, Group

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

SomeSamples = Annotated[list[str] | None, typer.Option(help="Only this sample. Can be repeated.")]

_SHOWN = 50
_MEANINGS = {
    "Module": "Modules that differ most (share of cells that carry the whole module)",
    "Pathway": "Pathways that differ most (copies per genome)",
    "Reaction": "Reactions of each habitat's top chain (probability)",
}


@app.command()
@with_options(shared.COMPUTING)
def demo(
    out: Annotated[
        Path | None, typer.Option(help="Where to write. By default, in PATHLOOM_HOME.")
    ] = None,
    study: Annotated[str, typer.Option(help="The name of the simulated study.")] = "demo",
    **options: Any,
) -> None:
    """Run everything on a simulated study of two habitats."""
    done = pathloom.demo(out=out, study=study, progress=progress, **given(options))
    print("\nThese samples are simulated. Means by habitat:")
    for kind, table in done.highlights.items():
        print(f"\n{_MEANINGS[kind]}")
        print_frame(table.assign(name=table["name"].str.slice(0, 56)).round(2))
    if (comparison := done.results.comparison) and len(comparison.chains.table):
        print(
            "\nThe top chain: {steps} connected reactions are more likely in {higher_in} (least q "
            "{q:.1g}). {name} holds {steps_within} of them.".format_map(
                comparison.chains.table.iloc[0].to_dict()
            )
        )
    print(
        "\n{reaction} in {sample}: exact probability {exact:.3f}; by MCMC {probability:.3f} "
        "(Monte Carlo error {mcse_mean:.3f}, R-hat {r_hat:.3f}).".format_map(done.check)
    )
    print(f"\nThe report: {done.report}\nAll results: {done.folder}")
    print_login(done.connection)


@app.command()
@with_options(
    shared.READING,
    shared.SAMPLES,
    shared.SETTINGS,
    shared.REACTIONS,
    shared.ABUNDANCE,
    shared.COMPUTING,
    shared.CURATION,
    shared.CLUSTER,
)
def run(
    out: Annotated[Path, typer.Option(help="The folder for the tables, the report and run.json.")],
    files: Files = None,
    study: Annotated[str | None, typer.Option(help="By default, the name of --out.")] = None,
    group: Group = None,
    baseline: Baseline = None,
    no_db: Annotated[
        bool, typer.Option("--no-db", help="Write the files with no database.")
    ] = False,
    edits: Annotated[
        Path | None, typer.Option(help="With --no-db: a file from `curate export`.")
    ] = None,
    **options: Any,
) -> None:
    """Load samples, analyse them, write the results back, and report on the whole study."""
    pathloom.run(
        files or (),
        out=out,
        study=study,
        group=group,
        baseline=baseline,
        db=not no_db,
        edits=edits,
        progress=progress,
        **given(options),
    )


@app.command()
@with_options(shared.REACTIONS, shared.COMPUTING, shared.CURATION, shared.CLUSTER)
def reactions(study: StudyName = None, sample: SomeSamples = None, **options: Any) -> None:
    """Infer each reaction's probability in a loaded study (Jiao 2013)."""
    done = pathloom.reactions(
        study, samples=sample, tables=False, progress=progress, **given(options)
    )
    _print_summary(done.summary("reactions"))


@app.command()
@with_options(shared.SETTINGS, shared.ABUNDANCE, shared.COMPUTING, shared.CURATION, shared.CLUSTER)
def abundance(study: StudyName = None, sample: SomeSamples = None, **options: Any) -> None:
    """Estimate genes, pathways and modules in a loaded study (Sharon 2011)."""
    done = pathloom.abundance(
        study, samples=sample, tables=False, progress=progress, **given(options)
    )
    _print_summary(done.summary("abundance"))


def _print_summary(table: pd.DataFrame) -> None:
    print_frame(table.tail(_SHOWN))
    if len(table) > _SHOWN:
        say(f"These are the last of {len(table):,} samples. `pathloom export samples` gives all.")
