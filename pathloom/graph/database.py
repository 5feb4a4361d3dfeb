"""A connection to Neo4j whose failures name their cause."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Any, Self

import neo4j
from neo4j import exceptions

from pathloom import cypher
from pathloom.model.connection import Connection
from pathloom.model.errors import PathloomError

Transaction = neo4j.ManagedTransaction
_CONNECT_SECONDS = 10
# How long a transaction is tried again. Rival writers finish and clusters elect a new leader, but
# a single server that is gone stays gone.
_RIVAL_SECONDS, _CLUSTER_SECONDS, _SERVER_SECONDS = 120, 30, 2
# Neo4j tells its clients no more than this of a failed write, and then takes no work at all.
_CANNOT_STORE = (
    "TransactionLogError",
    "TransactionCommitFailed",
    "TransactionStartFailed",
    "DatabaseUnavailable",
)

# Deadlocks between writers are retried, so the driver's warnings about them would only alarm.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Database:
    """Runs work in transactions that are retried on passing faults. Safe to share among threads."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.username, connection.password),
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=3 * _CONNECT_SECONDS,
                max_transaction_retry_time=0,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
            try:
                self._driver.verify_connectivity()
            except ValueError as error:  # What the driver makes of a malformed host or port.
                raise exceptions.ConfigurationError from error

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._driver.close()

    def read[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction that cannot write."""
        with self.session(write=False) as session:
            return self._retried(lambda: session.execute_read(work))

    def write[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work`, which changes data, in one transaction: all of it is kept, or none."""
        return self._counted(work, lambda _: True)

    def on_writer[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction that may take locks or change the schema, but no data."""
        return self._counted(work, lambda _: False)

    def rows(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """The rows of one of the package's reading queries."""
        return self.read(lambda tx: list(tx.run(cypher.text(query), parameters)))

    def change(self, query: str, label: str = "", /, **parameters: Any) -> None:
        """Run one of the package's writing queries, which may find nothing to change."""
        self._counted(
            lambda tx: tx.run(cypher.text(query, label=label), parameters).consume().counters,
            lambda counters: counters.contains_updates,
        )

    def bookmarked[T](self, work: Callable[[Transaction], T]) -> tuple[T, frozenset[str]]:
        """As `on_writer`, with the server's bookmarks after the transaction."""
        with self.session(write=True) as session:
            outcome = self._retried(lambda: session.execute_write(work))
            return outcome, session.last_bookmarks().raw_values

    def _counted[T](self, work: Callable[[Transaction], T], changed: Callable[[T], bool]) -> T:
        """A transaction that has `changed` data adds one to the count of Pathloom's commits."""

        def whole(tx: Transaction) -> T:
            outcome = work(tx)
            if changed(outcome):
                tx.run(cypher.text("write/count_commit")).consume()
            return outcome

        with self.session(write=True) as session:
            return self._retried(lambda: session.execute_write(whole))

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        """A session that sees everything this object has written, on a cluster too."""
        with (
            self._explained(),
            self._driver.session(
                database=self.connection.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield session

    def _retried[T](self, attempt: Callable[[], T]) -> T:
        """The driver's own retries would be as patient with a dead server as with a deadlock."""
        first_failure, pause = None, 0.05
        while True:
            try:
                return attempt()
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                if not error.is_retryable() or waited > self._patience(error):
                    raise
            time.sleep(random.SystemRandom().uniform(0, pause))
            pause = min(2 * pause, 1)

    def _patience(self, error: exceptions.Neo4jError | exceptions.DriverError) -> int:
        if isinstance(error, exceptions.Neo4jError) and ".Transaction." in (error.code or ""):
            return _RIVAL_SECONDS
        return _CLUSTER_SECONDS if self.connection.uri.startswith("neo4j") else _SERVER_SECONDS

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise PathloomError(self._explain(error)) from error

    def _explain(self, error: exceptions.Neo4jError | exceptions.DriverError) -> str:
        if isinstance(error, exceptions.ConfigurationError):
            # The address is left out, in case a password was written into it.
            return (
                "NEO4J_URI is not an address that Neo4j accepts. Write it as bolt://host:7687 or "
                "neo4j+s://host, with the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        uri, user = self.connection.uri, self.connection.username
        private = self.connection.browser_url is not None
        if isinstance(error, exceptions.DriverError):
            remedy = (
                "See `pathloom db status`, then run the command again; it resumes."
                if private
                else "Check that it is running, or unset NEO4J_URI to use the private server."
            )
            return f"Cannot reach Neo4j at {uri} ({str(error).partition(chr(10))[0]}). {remedy}"
        reason = (error.code or "").rpartition(".")[2]
        if reason in ("Unauthorized", "AuthenticationRateLimit"):
            return (
                f"Neo4j at {uri} refused the password of user {user}. Check NEO4J_USERNAME and "
                "NEO4J_PASSWORD; `pathloom db password` prints the private server's."
            )
        if reason == "DatabaseNotFound":
            name = self.connection.database
            return f"Neo4j at {uri} has no database called {name}. Check NEO4J_DATABASE."
        if reason in _CANNOT_STORE:
            restart = "run `pathloom db stop`" if private else "restart that server"
            return (
                f"Neo4j at {uri} has stopped taking work ({reason}), most likely because its "
                f"disk is full. Free some space{' in PATHLOOM_HOME' * private}, {restart}, "
                "and run the command again; it resumes."
            )
        if reason == "AccessMode":
            return "This query would change the graph. Add --write if that is what you want."
        if reason == "ParameterMissing":
            return f"{error.message}. Give each as --param NAME=VALUE."
        return f"Neo4j: {error.message}"
