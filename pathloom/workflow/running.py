"""`run`: load, analyse, write back and export, in one go."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pathloom.graph.comparisons import push_comparison
from pathloom.graph.database import Database
from pathloom.graph.samples import list_samples, sample_checksums
from pathloom.loader.annotations.options import ReadOptions
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.errors import PathloomError
from pathloom.model.options import AbundanceOptions, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder
from pathloom.workflow.connection import connect
from pathloom.workflow.findings import question
from pathloom.workflow.folder_run import run_in_folder
from pathloom.workflow.inputs import read_inputs
from pathloom.workflow.loading import Load, begin, choose_study, prepare
from pathloom.workflow.options import (
    File,
    SampleOptions,
    SettingOptions,
    Sources,
    as_sources,
    check_names,
)
from pathloom.workflow.outputs import check_folder, check_question, concluded, refuse_loss
from pathloom.workflow.plan import Plan
from pathloom.workflow.round_trip import analyse_in_graph
from pathloom.workflow.settings import with_changes
from pathloom.workflow.view import View


def run(
    files: Sources = (),
    *,
    out: File | None = None,
    study: str | None = None,
    group: str | None = None,
    baseline: str | None = None,
    db: bool = True,
    edits: File | None = None,
    skip: Iterable[str] = (),
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Findings:
    """Load annotation files or DataFrames, run every analysis, and return the whole study.

    With `out`, the tables, the report and run.json are written there, and the study takes the
    folder's name by default. With `group`, that metadata column is tested, and the outcome is the
    results' `comparison`. With `db=False` no database is started, and the folder alone holds the
    study. The other options are those of `pathloom run`, with `_` for `-`.
    """
    check_names(
        options, ReadOptions, SampleOptions, SettingOptions, ReactionOptions, AbundanceOptions
    )
    if db and edits:
        raise PathloomError("--edits is for --no-db. Add them with `pathloom curate import`.")
    plan = Plan.of(options, skip, threads, scheduler)
    asked = question(group, baseline, seed=options.get("seed") or 0)
    files = as_sources(files)
    path = Path(out).expanduser().resolve() if out else None
    folder, default_name = (OutputFolder(path), path.name) if path else (None, None)
    if folder:
        check_folder(folder, asked, [*files, edits, *options.values()])
    inputs = read_inputs(files, options)
    if not db:
        return run_in_folder(inputs, study, edits, plan, asked, folder, progress)
    with connect(progress) as database:
        recorded = folder.record().get("study") if folder else None
        chosen = choose_study(database, study, recorded or default_name, path)
        plan, chosen = plan.for_study(with_changes(chosen, inputs.changes))
        view = View.pull(database, chosen, curation=plan.curation)
        load = prepare(view, inputs, sample_checksums(database, chosen.name))
        if asked:
            stored = list_samples(database, chosen.name)
            check_question(load, {name: each.metadata for name, each in stored.items()}, asked)
        return run_in_graph(database, load, plan, asked, folder, progress)


def run_in_graph(
    database: Database,
    load: Load,
    plan: Plan,
    asked: CompareOptions | None,
    folder: OutputFolder | None,
    progress: Progress,
) -> Findings:
    """Store a checked load while analysing its whole study, and write the folder."""
    if folder and not load.inputs.options.replace:
        refuse_loss(folder, load)
    results = analyse_in_graph(
        database, load.view, plan, progress, load.names, begin(database, load)
    )
    found = concluded(results, load, plan, asked, folder, progress)
    if found.comparison:
        push_comparison(database, found.comparison)
    return found
