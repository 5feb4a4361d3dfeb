"""The commands of the private Neo4j server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathloom.cli.console import progress, say
from pathloom.model.connection import Connection

if TYPE_CHECKING:
    from pathloom.server.local import LocalServer

app = typer.Typer(no_args_is_help=True, help="Manage the private Neo4j server.")


@app.command()
def start() -> None:
    """Start the server, installing it if need be."""
    print_login(_server().start(progress))


@app.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    say("Stopped Neo4j." if _server().stop() else "Neo4j was not running.")


@app.command()
def status() -> None:
    """Say whether the server is running, and where."""
    found = _server().status()
    print(
        f"Neo4j {found.version} is "
        + (f"running (pid {found.pid})." if found.running else "stopped.")
    )
    if found.uri:
        print(f"Bolt: {found.uri}\nBrowser: {found.browser_url}")
    print(f"Folder: {found.home}\nLog: {found.log}")


@app.command()
def password() -> None:
    """Print the generated password of the user neo4j."""
    print(_server().password())


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Write the whole graph to a file: reference, studies, results and edits."""
    from pathloom.workflow import backups

    backups.backup(file, progress=progress)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `db backup`.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before overwriting.")] = False,
) -> None:
    """Replace the whole graph with a backup."""
    from pathloom.workflow import backups

    if not yes and sys.stdin.isatty() and (home := backups.overwritten_by(file)):
        yes = typer.confirm(f"Overwrite everything in the database in {home}?", abort=True)
    backups.restore(file, overwrite=yes, progress=progress)


def print_login(connection: Connection) -> None:
    """Say where the graph is and how to log in, without showing the password."""
    print(f"Bolt: {connection.uri}")
    if connection.browser_url:
        print(f"Browser: {connection.browser_url}")
        print(f"Log in as {connection.username}; `pathloom db password` prints the password.")
        print("The server stays up until `pathloom db stop`.")
    else:
        print(
            f"Open that server's Browser and log in as {connection.username}, with NEO4J_PASSWORD."
        )


def _server() -> LocalServer:
    from pathloom.workflow.connection import configured_connection, local_server

    if configured_connection():
        say(
            "NEO4J_URI is set, so other commands use that server and not this private one.",
            "yellow",
        )
    return local_server()
