"""The record of which host and process a server's folder is in use by."""

import json
import socket
from pathlib import Path
from typing import NamedTuple

from pathloom.model.errors import PathloomError
from pathloom.server.layout import write_private


class Claim(NamedTuple):
    """`pid` is recorded once the server answers."""

    host: str
    version: str
    pid: int | None


def read_claim(path: Path) -> Claim | None:
    try:
        return Claim(**json.loads(path.read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return None


def write_claim(path: Path, version: str, pid: int | None = None) -> None:
    write_private(path, json.dumps(Claim(socket.gethostname(), version, pid)._asdict()))


def refuse_other_host(path: Path) -> None:
    """Another host's processes cannot be seen from here, so its claim is believed."""
    claim = read_claim(path)
    if claim and claim.host != socket.gethostname():
        raise PathloomError(
            f"The database in {path.parent} is locked by the host {claim.host}. Run "
            "`pathloom db stop` there, or set PATHLOOM_HOME to another folder. If no server "
            f"is running there any more, delete {path}."
        )
