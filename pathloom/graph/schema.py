"""What the graph holds beyond the reference's own declaration, and its format version."""

from collections.abc import Mapping
from typing import NamedTuple

from pathloom import cypher
from pathloom.graph.database import Database
from pathloom.model.errors import PathloomError, listing
from pathloom.model.reference import Kind

FORMAT_VERSION = 1

KEYS: Mapping[str, tuple[str, ...]] = {
    **{kind.value: ("id",) for kind in Kind},
    "Reference": ("id",),
    "CommitCount": ("slot",),
    "Study": ("name",),
    "Sample": ("study", "name"),
    "Run": ("id",),
    "Edit": ("id",),
    "Comparison": ("id",),
    "Chain": ("id",),
}
"""Every label, and the properties that make a node of it unique."""


def has(kind: Kind) -> str:
    """The type of a sample's relationships to this kind of feature."""
    return f"HAS_{kind.upper()}"


class Release(NamedTuple):
    """Which reference a graph holds."""

    release: str
    source: str
    checksum: str


def stored_release(database: Database) -> Release | None:
    """The graph's reference, if it has one. A graph of a newer format is refused."""
    for *release, version in database.rows("read/release"):
        if version > FORMAT_VERSION:
            raise PathloomError(
                f"This graph has format version {version}, and this Pathloom reads up to "
                f"{FORMAT_VERSION}. Nothing was changed. Upgrade Pathloom to use it."
            )
        return Release(*release)
    return None


def prepare(database: Database) -> None:
    """Create constraints and indexes, unless data that is not Pathloom's has the labels."""

    def in_use(label: str) -> bool:
        query = cypher.text("read/label_in_use", label=label)
        return bool(database.read(lambda tx: tx.run(query).value()[0]))

    taken = [label for label in KEYS if in_use(label)]
    if taken and not stored_release(database):
        raise PathloomError(
            f"This database has nodes labelled {listing(taken)} that Pathloom did not make. "
            "Nothing was changed. Choose another with NEO4J_DATABASE or NEO4J_URI."
        )
    queries = [
        cypher.text("schema/unique", label=label, key=", ".join(f"n.{name}" for name in key))
        for label, key in KEYS.items()
    ]
    queries += [cypher.text("schema/names", labels="|".join(Kind)), cypher.text("schema/currency")]
    database.on_writer(lambda tx: [tx.run(query).consume() for query in queries])
