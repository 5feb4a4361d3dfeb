"""`run`: load, analyse, write back and export, in one go."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pathloom.analysis.comparison.metadata import Metadata
from pathloom.graph.comparisons import push_comparison
from pathloom.graph.database import Database
from pathloom.graph.samples import list_samples, sample_checksums
from pathloom.loader.annotations.options import ReadOptions
from pathloom.loader.edits import parse_edit, read_edits
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.errors import PathloomError, listing
from pathloom.model.options import AbundanceOptions, ReactionOptions
from pathloom.model.progress import Progress, silent
from pathloom.model.samples import OWN_PROPERTIES
from pathloom.model.study import Study
from pathloom.model.threads import thread_pool
from pathloom.report.archive import ARCHIVE, read_archive
from pathloom.report.comparison import COMPARISON_FILES
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder
from pathloom.report.page.names import PAGE, REPORT_FILES
from pathloom.report.record import recorded_study, run_record
from pathloom.report.results import Results
from pathloom.report.tables import FILES, table_writers
from pathloom.workflow.analysing import Job, analyse_in_graph, analyse_in_memory
from pathloom.workflow.comparing import check_comparison
from pathloom.workflow.connection import connect
from pathloom.workflow.findings import compared, question
from pathloom.workflow.inputs import Inputs, read_inputs
from pathloom.workflow.loading import Load, begin, choose_study, prepare
from pathloom.workflow.options import (
    File,
    SampleOptions,
    SettingOptions,
    Sources,
    as_sources,
    check_names,
)
from pathloom.workflow.plan import Plan
from pathloom.workflow.reference import current_reference
from pathloom.workflow.reporting import report_files
from pathloom.workflow.settings import with_changes
from pathloom.workflow.view import View

log = logging.getLogger(__name__)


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
        return _run_in_folder(inputs, study, edits, plan, asked, folder, progress)
    with connect(progress) as database:
        recorded = folder.record().get("study") if folder else None
        chosen = choose_study(database, study, recorded or default_name, path)
        plan, chosen = plan.for_study(with_changes(chosen, inputs.changes))
        view = View.pull(database, chosen, curation=plan.curation)
        load = prepare(view, inputs, sample_checksums(database, chosen.name))
        if asked:
            stored = list_samples(database, chosen.name)
            _check_question(load, {name: each.metadata for name, each in stored.items()}, asked)
        return run_in_graph(database, load, plan, asked, folder, progress)


def check_folder(
    folder: OutputFolder, asked: CompareOptions | None, given: Iterable[object] = ()
) -> None:
    """Refuse a folder where a run would remove another command's files, or what it was `given`."""
    folder.check([*FILES, *REPORT_FILES, *(COMPARISON_FILES if asked else ())])
    record = folder.record()
    if "command" in record:
        raise PathloomError(
            f"{folder.path} holds the output of `pathloom {record['command']}`, which this would "
            "remove. Choose another --out."
        )
    own = {folder.path / name for name in record.get("files", ())}
    for path in (Path(each) for each in given if isinstance(each, str | os.PathLike)):
        if own and path.expanduser().resolve() in {folder.path, *own}:
            raise PathloomError(
                f"{path} is both an input and Pathloom's own output in {folder.path}, which this "
                "would replace. Copy it elsewhere, or choose another --out."
            )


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
        _refuse_loss(folder, load)
    results = analyse_in_graph(
        database, load.view, plan, progress, load.names, begin(database, load)
    )
    found = _concluded(results, load, plan, asked, folder, progress)
    if found.comparison:
        push_comparison(database, found.comparison)
    return found


def _run_in_folder(
    inputs: Inputs,
    name: str | None,
    edits: File | None,
    plan: Plan,
    asked: CompareOptions | None,
    folder: OutputFolder | None,
    progress: Progress,
) -> Findings:
    """Add to the study that the folder holds, if any, and reuse its results."""
    record = folder.record() if folder else {}
    study = Study(name or (folder.path.name if folder else "study"))
    if "samples" in record:
        study = recorded_study(record)
    if folder and (study.simulated or name not in (None, study.name)):
        raise PathloomError(f"{folder.path} holds the study {study.name}. Choose another --out.")
    given = (
        read_edits(Path(edits).expanduser()) if edits else map(parse_edit, record.get("edits", ()))
    )
    plan, study = plan.for_study(with_changes(study, inputs.changes))
    view = View.of(current_reference(None), study, given if plan.curation else ())

    def earlier() -> Iterator[Job]:
        # A first run that was cut short may have left none.
        if (
            folder
            and "samples" in record
            and (record["finished"] or (folder.path / ARCHIVE).exists())
        ):
            yield from read_archive(folder.path, view.reference)

    load = prepare(view, inputs, {sample.name: sample.fingerprint for sample, _ in earlier()})
    if asked:
        _check_question(load, {sample.name: sample.metadata for sample, _ in earlier()}, asked)
    results = analyse_in_memory(_jobs(load, earlier()), len(load.names), view, plan, progress)
    return _concluded(results, load, plan, asked, folder, progress)


def _check_question(load: Load, stored: Metadata, asked: CompareOptions) -> None:
    """Check against the metadata that the study will have after this load."""
    facts = {name: {**stored.get(name, {}), **load.facts(name)} for name in load.names}
    metadata = {
        name: {column: value for column, value in own.items() if column not in OWN_PROPERTIES}
        for name, own in facts.items()
    }
    check_comparison(metadata, asked)


def _jobs(load: Load, earlier: Iterable[Job]) -> Iterator[Job]:
    """The folder's samples, corrected or replaced, and then the new ones."""
    for sample, results in earlier:
        if load.is_new(sample.name):
            new = load.samples[sample.name]
            kept = {**sample.metadata, **new.metadata}
            yield replace(new, metadata=kept, total_reads=new.total_reads or sample.total_reads), {}
        else:
            yield sample.with_facts(load.facts(sample.name)), results
    yield from ((load.samples[name], {}) for name in load.samples if name not in load.stored)


def _refuse_loss(folder: OutputFolder, load: Load) -> None:
    """A folder may hold the only copy of samples that the graph does not have."""
    record = folder.record()
    earlier: Mapping[str, str] = record.get("samples", {})
    kept = load.stored if record.get("study") == load.view.study.name else {}
    lost = [
        name
        for name, checksum in earlier.items()
        if name not in kept
        and (name not in load.samples or load.samples[name].fingerprint != checksum)
    ]
    if lost:
        raise PathloomError(
            f"{folder.path} holds {listing(lost)}, which this study lacks. Bring them in with "
            "`pathloom load results`, choose another --out, or add --replace to overwrite them."
        )


def _concluded(
    results: Results,
    load: Load,
    plan: Plan,
    asked: CompareOptions | None,
    folder: OutputFolder | None,
    progress: Progress,
) -> Findings:
    """Compare and write. A comparison that fails on depth or units still leaves the tables."""
    try:
        found = compared(results, asked, plan.threads, progress)
    except PathloomError as error:
        _write(Findings.of(results), load, plan, folder)
        raise PathloomError(
            f"The samples were analysed, but not compared. {error} `pathloom compare` has "
            "options that `run` lacks."
        ) from error
    _write(found, load, plan, folder)
    return found


def _write(found: Findings, load: Load, plan: Plan, folder: OutputFolder | None) -> None:
    if not folder:
        return
    loaded = load.inspection and asdict(load.inspection)
    record = run_record(found, load.inputs.checksums(), loaded)
    report, added = report_files(found, record)
    with thread_pool(plan.threads) as pool:
        folder.write({**table_writers(found), **report}, record | added, pool)
    log.info("Wrote the tables, run.json and %s to %s.", PAGE, folder.path)
