"""Which Neo4j server to use."""

import os
from typing import TYPE_CHECKING

from pathloom.model.connection import Connection
from pathloom.model.progress import Progress, silent
from pathloom.server.local import LocalServer
from pathloom.workflow.folders import cache_folder, home_folder

if TYPE_CHECKING:
    from pathloom.graph.database import Database


def local_server() -> LocalServer:
    """The private server of `PATHLOOM_HOME`."""
    return LocalServer(home_folder(), cache_folder())


def configured_connection() -> Connection | None:
    """The server that `NEO4J_URI` names, if it is set."""
    if not (uri := os.environ.get("NEO4J_URI")):
        return None
    return Connection(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )


def connect(progress: Progress = silent) -> Database:
    """Connect to the configured server, or else to the private one, starting it if need be."""
    from pathloom.graph.database import Database  # The `db` commands do without the driver.

    return Database(configured_connection() or local_server().start(progress))
