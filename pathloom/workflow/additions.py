"""Adding a command's files to a folder that may hold a study's other output."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from pathloom.model.errors import PathloomError, listing
from pathloom.model.threads import thread_pool
from pathloom.report.folder import OutputFolder, Writer
from pathloom.workflow.options import File

log = logging.getLogger(__name__)


def checked_folder(out: File | None, names: Collection[str], study: str) -> OutputFolder | None:
    """The folder, if one was asked for, once it is known that these files can go there."""
    if not out:
        return None
    folder = OutputFolder(Path(out).expanduser().resolve())
    folder.check(names)
    if (owner := folder.record().get("study", study)) != study:
        raise PathloomError(
            f"{folder.path} holds the output of study {owner}, not {study}. Choose another --out."
        )
    return folder


def add_files(
    folder: OutputFolder | None, writers: Mapping[str, Writer], record: Mapping[str, Any]
) -> None:
    """Write the files, and add `record` to run.json."""
    if folder:
        with thread_pool(1) as pool:
            folder.add(writers, record, pool)
        log.info("Wrote %s to %s.", listing(writers), folder.path)
