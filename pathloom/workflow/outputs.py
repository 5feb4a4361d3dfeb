"""What a run checks before it starts, and compares and writes at its end."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

from pathloom.analysis.comparison.metadata import Metadata
from pathloom.model.comparison_options import CompareOptions
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress
from pathloom.model.samples import OWN_PROPERTIES
from pathloom.model.threads import thread_pool
from pathloom.report.comparison import COMPARISON_FILES
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder
from pathloom.report.page.names import PAGE, REPORT_FILES
from pathloom.report.record import run_record
from pathloom.report.results import Results
from pathloom.report.tables import FILES, table_writers
from pathloom.workflow.comparing import check_comparison
from pathloom.workflow.findings import compared
from pathloom.workflow.loading import Load
from pathloom.workflow.plan import Plan
from pathloom.workflow.reporting import report_files

log = logging.getLogger(__name__)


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


def refuse_loss(folder: OutputFolder, load: Load) -> None:
    """Refuse to overwrite what may be the only copy of samples that the graph does not have."""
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


def check_question(load: Load, stored: Metadata, asked: CompareOptions) -> None:
    """Check against the metadata that the study will have after this load."""
    facts = {name: {**stored.get(name, {}), **load.facts(name)} for name in load.names}
    metadata = {
        name: {column: value for column, value in own.items() if column not in OWN_PROPERTIES}
        for name, own in facts.items()
    }
    check_comparison(metadata, asked)


def concluded(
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
