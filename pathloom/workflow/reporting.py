"""`report`: one page that says what a study found."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pathloom.model.errors import PathloomError
from pathloom.model.progress import Progress, silent
from pathloom.model.threads import thread_pool
from pathloom.report.comparison import COMPARISON_FILES, comparison_writers
from pathloom.report.findings import Findings
from pathloom.report.folder import OutputFolder, Writer
from pathloom.report.page.names import PAGE, REPORT_FILES
from pathloom.report.results import Results
from pathloom.workflow.additions import checked_folder
from pathloom.workflow.comparing import comparison_record
from pathloom.workflow.findings import findings_of
from pathloom.workflow.options import File
from pathloom.workflow.overview import overview

log = logging.getLogger(__name__)


def write_report(
    study: str | Results | None = None,
    *,
    out: File,
    group: str | None = None,
    baseline: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Path:
    """Add report.html, its figures and its comparison's tables to a folder. Returns the page.

    `study` is a stored study's name, or `Results`, which need no database. The study's latest
    comparison, of the column `group` if one is named, is shown with the options that it had.
    """
    if not out:
        raise PathloomError("The report needs a folder. Give one with --out.")
    OutputFolder(Path(out).expanduser().resolve()).check(REPORT_FILES)
    found = findings_of(study, group, baseline, threads, progress)
    folder = checked_folder(out, COMPARISON_FILES if found.comparison else (), found.study.name)
    assert folder
    writers, record = report_files(found, folder.record())
    with thread_pool(1) as pool:
        folder.add(writers, {"study": found.study.name, **record}, pool, outdated=REPORT_FILES)
    log.info("Wrote %s and its figures.", folder.path / PAGE)
    return folder.path / PAGE


def report_files(
    found: Findings, record: Mapping[str, Any]
) -> tuple[dict[str, Writer], dict[str, Any]]:
    """The writers of the page, its figures and its comparison, and what run.json gains."""
    from pathloom.report.page.document import page_writers  # matplotlib is slow to import.

    writers = page_writers(overview(found, record))
    if not found.comparison:
        return writers, {}
    added = {"comparison": comparison_record(found.comparison)}
    return writers | comparison_writers(found.comparison), added
