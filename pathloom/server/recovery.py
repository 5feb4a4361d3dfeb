"""A server can answer though its graph has failed, on opening or later."""

import json
import os
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from pathloom.server.layout import DATABASE, USERNAME, Layout, write_private
from pathloom.server.ports import LOOPBACK, Ports

# A write that a full disk cuts off can leave garbage at the end of the transaction log, and Neo4j
# then asks for this setting. That transaction was never committed, so dropping it loses nothing.
STRICT_LOG = "internal.dbms.tx_log.fail_on_corrupted_log_files"


def has_failed(layout: Layout, ports: Ports) -> bool:
    """Whether a running server says that its graph takes no more work."""
    body = json.dumps({"statements": [{"statement": "MATCH (n) RETURN 1 LIMIT 1"}]})
    try:
        login = b64encode(USERNAME.encode() + b":" + layout.password.read_bytes().strip())
        headers = {"Authorization": f"Basic {login.decode()}", "Content-Type": "application/json"}
        with closing(HTTPConnection(LOOPBACK, ports.http, timeout=30)) as connection:
            connection.request("POST", f"/db/{DATABASE}/tx/commit", body, headers)
            answer = connection.getresponse().read()
    except OSError, HTTPException:
        return False
    return any(code in answer for code in (b"DatabaseUnavailable", b"TransactionStartFailed"))


def log_size(debug_log: Path) -> int:
    return debug_log.stat().st_size if debug_log.exists() else 0


def failure_since(debug_log: Path, size: int) -> bytes:
    """What was logged of a database's failure to open, after the log had this size."""
    with debug_log.open("rb") as file:
        was_rotated = file.seek(0, os.SEEK_END) < size
        file.seek(0 if was_rotated else size)
        return b"".join(file.read().partition(b"Failed to start DatabaseId")[1:])


def allow_truncation(conf: Path) -> None:
    """For one start: the settings are written anew for the next."""
    file = conf / "neo4j.conf"
    write_private(file, f"{file.read_text('utf-8')}{STRICT_LOG}=false\n")
