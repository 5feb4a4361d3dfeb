"""Options that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pathloom.cli.console import Format
from pathloom.loader.annotations.options import ReadOptions
from pathloom.model.options import (
    AbundanceOptions,
    Method,
    Model,
    Noise,
    ReactionOptions,
    Step,
    StudySettings,
)
from pathloom.model.units import Unit
from pathloom.workflow.options import PAPER_MARKER_SET

Group = list[inspect.Parameter]

Files = Annotated[
    list[Path] | None,
    typer.Argument(help="Annotation files, or folders of them.", metavar="FILE..."),
]
StudyName = Annotated[str | None, typer.Option(help="The study, if the graph has several.")]
RowFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print rows.")
]


def group(panel: str, defaults: object, **options: tuple[Any, str]) -> Group:
    """Options by name, each with its type and help. One that is not given arrives as None, and
    the help shows the attribute of `defaults` that then applies."""

    def parameter(name: str, type_: Any, text: str) -> inspect.Parameter:
        default = getattr(defaults, name, None)
        option = typer.Option(
            f"--{name.replace('_', '-')}",
            help=text,
            rich_help_panel=panel,
            case_sensitive=False,
            show_default=False
            if default in (None, ()) or default is False or default == {}
            else str(default),
        )
        annotation = Annotated[type_ | None, option]
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )

    return [parameter(name, *declared) for name, declared in options.items()]


def with_options[Command: Callable[..., None]](*groups: Group) -> Callable[[Command], Command]:
    """Give a command these options, which it takes as `**options`."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        parameters = [*own, *(parameter for each in groups for parameter in each)]
        command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in parameters}
        return command

    return decorate


READING = group(
    "Reading",
    ReadOptions,
    unit=(Unit, "What the values are, where neither the format nor the marker genes show it."),
    ids=(Literal["ko", "ec"], "Which ids to take. KOs win where a file has both."),
    annotations=(
        Path,
        "Gene annotations or a gene-to-KO map, to join to gene counts or BLAST hits.",
    ),
    per_genome=(bool, "Make each genome or bin a sample."),
    count_in_full=(bool, "Count a gene in full for each of its KOs, rather than splitting it."),
    max_evalue=(float, "The largest e-value of a BLAST hit that counts."),
)
SAMPLES = group(
    "Samples",
    None,
    metadata=(Path, "A table with a row for each sample."),
    total_reads=(str, "All reads sequenced, for genome size: a number, or a table by sample."),
    newest_ko=(str, "The last KO in the annotator's database. By default, the input's last."),
    replace=(bool, "Overwrite samples whose values have changed."),
)
SETTINGS = group(
    "Settings that the study keeps",
    StudySettings,
    read_length=(int, "The reads' length in bases."),
    min_overlap=(int, "The fewest bases of a gene that a read must cover to count."),
    lengths=(Path, "Gene lengths: a table of KO and bases, or KOfam's ko_list."),
    markers=(
        str,
        f"Single-copy genes: a file of KOs, or {PAPER_MARKER_SET} for the paper's three.",
    ),
    modules=(Path, "Your own modules: a table of id and definition, in KEGG's syntax."),
)
REACTIONS = group(
    "Reactions",
    ReactionOptions,
    model=(Model, "The model of which reactions a sample has."),
    method=(Method, "Exact inference, or the paper's sampler."),
    beta=(float, "The cost of a compound. 1 is our reading of the paper, which gives no number."),
    stray_share=(float, "With the context model: the share of a sample that stray hits can have."),
    chains=(int, "The sampler's chains."),
    burn_in=(int, "Steps that each chain takes before its first draw."),
    thin=(int, "Steps from one draw to the next."),
    draws=(int, "Draws that each chain keeps."),
)
ABUNDANCE = group(
    "Abundance",
    AbundanceOptions,
    all_pathways=(bool, "Include overview maps and non-microbial classes."),
    noise=(
        Noise,
        "The intersection model's noise: the scatter in the data, or the paper's Poisson.",
    ),
    max_sweeps=(int, "Where a chain of the intersection model gives up on converging."),
    skip=(list[str], f"Leave out {', '.join(Step)}. Can be repeated."),
)
COMPUTING = group(
    "Computing",
    ReactionOptions,
    seed=(int, "Seeds every sampler."),
    threads=(int, "Samples to work on at once. By default, the CPUs that may be used."),
)


CLUSTER = group("Computing", None, scheduler=(str, "Spread the samples over this Dask scheduler."))
CURATION = group("Computing", None, no_curation=(bool, "Leave out curators' edits."))


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set, as the API's keywords: `--no-x` is `x=False`."""
    return {
        name.removeprefix("no_"): not value if name.startswith("no_") else value
        for name, value in options.items()
        if value is not None
    }
