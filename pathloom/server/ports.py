"""The server's two loopback ports: chosen once, then kept."""

import json
import logging
import random
import socket
from pathlib import Path
from typing import NamedTuple

from pathloom.model.errors import PathloomError
from pathloom.server.layout import write_private

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
# Below the ranges that systems hand to outgoing connections, which would borrow a kept port.
CANDIDATES = range(20_000, 32_000)


class Ports(NamedTuple):
    bolt: int
    http: int

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt}"

    def browser_url(self, username: str, database: str) -> str:
        """Browser's address, with its login form filled in but for the password."""
        login = f"dbms=bolt://{username}@{LOOPBACK}:{self.bolt}&db={database}"
        return f"http://{LOOPBACK}:{self.http}/browser/?{login}"


def kept_ports(path: Path) -> Ports | None:
    try:
        return Ports(**json.loads(path.read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return None


def choose_ports(path: Path) -> Ports:
    """Keep the ports in `path` where they are free, and record any that had to change."""
    kept = kept_ports(path)
    bolt = _keep_or_move(kept.bolt, avoid=kept.http) if kept else _free_port()
    http = _keep_or_move(kept.http, avoid=bolt) if kept else _free_port(avoid=bolt)
    ports = Ports(bolt, http)
    write_private(path, json.dumps(ports._asdict()))
    return ports


def _keep_or_move(port: int, avoid: int) -> int:
    if _is_free(port):
        return port
    moved = _free_port(avoid)
    log.info("Port %d is taken by another program, so Neo4j moves to port %d", port, moved)
    return moved


def _free_port(avoid: int | None = None) -> int:
    # At random, so that servers which start together do not reach for the same one.
    for port in random.SystemRandom().sample(CANDIDATES, 100):
        if port != avoid and _is_free(port):
            return port
    raise PathloomError(
        f"No port could be opened on {LOOPBACK}. Allow local servers on this machine, "
        "or set NEO4J_URI to another server."
    )


def _is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
