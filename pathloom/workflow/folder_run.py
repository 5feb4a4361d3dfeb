"""`run --no-db`: a study that its output folder alone holds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from pathloom.loader.edits import parse_edit, read_edits
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.errors import PathloomError
from pathloom.model.progress import Progress
from pathloom.model.study import Study
from pathloom.report.archive import ARCHIVE, read_archive
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder
from pathloom.report.record import recorded_study
from pathloom.workflow.computing import Job, analyse_in_memory
from pathloom.workflow.inputs import Inputs
from pathloom.workflow.loading import Load, prepare
from pathloom.workflow.options import (
    File,
)
from pathloom.workflow.outputs import check_question, concluded
from pathloom.workflow.plan import Plan
from pathloom.workflow.reference import current_reference
from pathloom.workflow.settings import with_changes
from pathloom.workflow.view import View


def run_in_folder(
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

    known = [(sample.name, sample.fingerprint, sample.metadata) for sample, _ in earlier()]
    load = prepare(view, inputs, {name: fingerprint for name, fingerprint, _ in known})
    if asked:
        check_question(load, {name: metadata for name, _, metadata in known}, asked)
    results = analyse_in_memory(_jobs(load, earlier()), len(load.names), view, plan, progress)
    return concluded(results, load, plan, asked, folder, progress)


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
