"""`load reference` and `fetch`."""

import logging

import pandas as pd

from pathloom.graph.database import Database
from pathloom.graph.reference import Change, pull_reference, push_reference
from pathloom.graph.schema import stored_release
from pathloom.loader.kegg.packages import state_terms
from pathloom.loader.kegg.sources import fetch_snapshot, read_reference
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Reference
from pathloom.workflow.connection import connect
from pathloom.workflow.folders import cache_folder
from pathloom.workflow.options import File

log = logging.getLogger(__name__)


def load_reference(source: File = "snapshot", *, progress: Progress = silent) -> pd.DataFrame:
    """Load a KEGG release into the graph: `snapshot`, `kegg` (its service) or a folder.

    Returns how many nodes and links of each kind were added, changed and removed; no rows if the
    graph had this release already.
    """
    with connect(progress) as database:
        earlier = stored_release(database)
        reference = read_reference(str(source), cache_folder(), progress)
        changes = store_reference(database, reference)
    if not changes:
        log.info("The graph already holds KEGG %s; nothing changed.", reference.release)
    elif earlier:
        log.info(
            "It replaces KEGG %s. All samples are kept; results that it outdates are stale until "
            "they are run again (see `pathloom studies`).",
            earlier.release,
        )
    return pd.DataFrame(changes, columns=Change._fields).set_index("what")


def fetch(*, progress: Progress = silent) -> str:
    """Download the KEGG snapshot and the server into the cache, and return the cache's path."""
    from pathloom.server.jars import fetch_server

    fetch_snapshot(cache_folder())
    fetch_server(cache_folder(), progress)
    return str(cache_folder())


def current_reference(database: Database | None) -> Reference:
    """The graph's reference, or the snapshot where there is no graph or it has none."""
    pulled = database and pull_reference(database)
    return pulled or read_reference("snapshot", cache_folder())


def store_reference(database: Database, reference: Reference) -> list[Change]:
    """Write a release to the graph, and say on what terms."""
    changes = push_reference(database, reference)
    if changes:
        log.info("Loaded KEGG %s.", reference.release)
        if reference.source == "snapshot":
            state_terms()
    return changes
